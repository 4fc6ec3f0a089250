"""Files going into a page, and coming out of one."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from polysight.model.errors import (
    ActionFailedError,
    ElementDisabledError,
    InvalidArgumentError,
    NotSentError,
    UnsupportedActionError,
)
from polysight.model.quoting import escape
from polysight.sources.dom.devtools.link import Link
from polysight.sources.dom.devtools.page import result_of
from polysight.sources.dom.devtools.protocol import DevToolsError, Json, ask
from polysight.sources.dom.element import Element

_CHOOSER_SECONDS = 5.0
_COMMAND_SECONDS = 10.0
_FILE_FIELD = """function () {
  const field = this.control ?? this;
  return field.type === "file" && field.localName === "input" ? field : null;
}"""
_FACTS = "function () { return [this.matches(':disabled'), this.multiple, this.webkitdirectory] }"
# The browser takes an empty list for a cancelled dialog, which keeps the files chosen before.
_CLEAR = """function () {
  this.value = "";
  for (const type of ["input", "change"]) this.dispatchEvent(new Event(type, { bubbles: true }));
}"""


async def set_files(
    element: Element, paths: Sequence[str], press: Callable[[], Awaitable[object]]
) -> bool:
    """Give files to a file field, or to the one that the element opens when it is pressed."""
    page, session = element.page, element.session

    async def call(script: str, target: str, by_value: bool = True) -> Json:
        params: Json = {"functionDeclaration": script, "objectId": target}
        params |= {"objectGroup": element.group, "returnByValue": by_value}
        return result_of(await page.send("Runtime.callFunctionOn", params, session))

    field = (await call(_FILE_FIELD, element.object_id, by_value=False)).get("objectId")
    if not field:
        opened = await _chooser_opened_by(element, press)
        node = {"backendNodeId": opened["backendNodeId"], "objectGroup": element.group}
        field = (await page.send("DOM.resolveNode", node, session))["object"]["objectId"]
    disabled, takes_several, takes_folder = (await call(_FACTS, field))["value"]
    if disabled:
        raise ElementDisabledError("the file field is disabled")
    if not paths:
        await call(_CLEAR, field)
        return True
    if takes_folder:  # The browser would drop the files without a word.
        raise InvalidArgumentError("the field takes a folder, not files")
    if len(paths) > 1 and not takes_several:
        raise InvalidArgumentError(f"the field takes one file, not {len(paths)}")
    try:
        await page.send("DOM.setFileInputFiles", {"objectId": field, "files": list(paths)}, session)
    except DevToolsError as error:
        # An extension may do this only if it is allowed access to file URLs.
        raise NotSentError(f"the browser refused the files: {escape(error.summary)}") from None
    return True


async def _chooser_opened_by(element: Element, press: Callable[[], Awaitable[object]]) -> Json:
    page, session = element.page, element.session
    opened: asyncio.Future[Json] = asyncio.get_running_loop().create_future()

    def hear(sender: str, method: str, params: Json) -> None:
        if (sender, method) == (session, "Page.fileChooserOpened") and not opened.done():
            opened.set_result(params)

    await page.send("Page.enable", session=session)
    await page.send("Page.setInterceptFileChooserDialog", {"enabled": True}, session)
    try:
        with page.connection.listening(hear):
            await press()
            chooser = await asyncio.wait_for(opened, _CHOOSER_SECONDS)
    except TimeoutError:
        raise ActionFailedError("it was pressed, but the page asked for no file") from None
    finally:
        page.post("Page.setInterceptFileChooserDialog", {"enabled": False}, session)
    if "backendNodeId" not in chooser:
        raise ActionFailedError(
            "the page asks for a file without a file field", "click it, then use choose_file()"
        )
    return chooser


@dataclass(slots=True)
class Transfer:
    url: str
    name: str
    path: Path
    received: int = 0
    done: bool = False
    failed: bool = False


@contextlib.contextmanager
def catching_downloads(link: Link, folder: Path) -> Iterator[list[Transfer]]:
    """The downloads that begin meanwhile. They go to `folder`, and the browser asks nothing."""
    transfers: list[Transfer] = []

    def hear(_: str, method: str, params: Json) -> None:
        if method == "Browser.downloadWillBegin":
            path = folder / Path(params["guid"]).name
            transfers.append(Transfer(params["url"], Path(params["suggestedFilename"]).name, path))
        elif method == "Browser.downloadProgress":
            for each in [each for each in transfers if each.path.name == params["guid"]]:
                each.received = params["receivedBytes"]
                each.failed = params["state"] == "canceled"
                each.done = params["state"] == "completed"

    async def behave(params: Json) -> None:
        await link.send("Browser.setDownloadBehavior", params)

    catch = {"behavior": "allowAndName", "downloadPath": str(folder), "eventsEnabled": True}
    try:
        ask(behave(catch), _COMMAND_SECONDS)
    except DevToolsError:
        raise UnsupportedActionError(
            f"{link.description} does not let its downloads be caught",
            "use launch_browser() or connect_browser()",
        ) from None
    try:
        with link.connection.listening(hear):
            yield transfers
    finally:
        if link.connected:
            ask(behave({"behavior": "default"}), _COMMAND_SECONDS)
