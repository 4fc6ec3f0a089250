import javax.swing.*;
import javax.swing.table.DefaultTableModel;

/** Forty rows in a JTable, with a column of check boxes. */
public class Ledger {
    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(() -> {
            var model = new DefaultTableModel(new Object[] {"Name", "Amount", "City", "Paid"}, 0) {
                public Class<?> getColumnClass(int column) {
                    return column == 3 ? Boolean.class : String.class;
                }
            };
            for (int n = 0; n < 40; n++) {
                model.addRow(new Object[] {"name " + n, "" + 3 * n, n % 7 == 0 ? "" : "Oslo", n % 2 == 0});
            }
            var table = new JTable(model);
            table.setRowHeight(22);
            table.getAccessibleContext().setAccessibleName("Orders");
            var frame = new JFrame("Ledger");
            frame.add(new JScrollPane(table));
            frame.setSize(700, 500);
            frame.setVisible(true);
        });
    }
}
