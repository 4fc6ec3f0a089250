// A window on the page whose address comes last, under a menu bar. Export writes the page's title.
const { app, BrowserWindow, Menu, dialog } = require("electron");
const { writeFileSync } = require("node:fs");

app.whenReady().then(() => {
  const window = new BrowserWindow({ width: 800, height: 740, webPreferences: { spellcheck: false } });
  const save = async () => {
    const { filePath } = await dialog.showSaveDialog(window);
    if (filePath) writeFileSync(filePath, window.getTitle());
  };
  const exports = [{ label: "Title...", click: save }, { label: "Nothing" }];
  Menu.setApplicationMenu(Menu.buildFromTemplate([
    { label: "&File", submenu: [{ label: "Export", submenu: exports }, { role: "quit" }] },
    { label: "&View", submenu: [{ role: "reload" }] },
  ]));
  window.loadURL(process.argv.at(-1));
});
