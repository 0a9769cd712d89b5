"""A real terminal: the transcript scrolls, and the menu and the typed line stay under it."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, suppress

from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from rich.console import Console
from rich.text import Text

from client_cli.drawing.layout import numbered, wrap
from client_cli.terminal.base import SETTLE, Prompt, Terminal, TypedLine
from client_cli.words import Words, fold, inert

_TYPING_ROOM = 8


class EditorTerminal(Terminal):
    def __init__(self, words: Words) -> None:
        super().__init__(words)
        self._painter = Console(
            force_terminal=True,
            color_system="standard",
            no_color=bool(os.environ.get("NO_COLOR")),
            legacy_windows=False,
        )
        self._lines: asyncio.Queue[TypedLine | None] = asyncio.Queue()
        self._prompt: Prompt | None = None
        self._on_show: Prompt | None = None
        self._begun_at: Prompt | None = None  # what was on show when this line was begun
        self._unread = 0  # rows since the last Enter
        output = create_output()
        if isinstance(output, Vt100_Output):
            output.enable_cpr = False  # some terminals never answer a query for the cursor
        self._session: PromptSession[str] = PromptSession(
            self._message,
            completer=_Completer(self),
            complete_while_typing=False,
            reserve_space_for_menu=0,
            key_bindings=self._key_bindings(),
            erase_when_done=True,
            enable_suspend=True,
            refresh_interval=0.5,
            output=output,
        )
        self._session.default_buffer.accept_handler = self._accept
        self._session.app.after_render += self._note_shown

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        started = asyncio.Event()

        async def edit() -> None:
            with suppress(EOFError, OSError):
                await self._session.app.run_async(
                    started.set, set_exception_handler=False, handle_sigint=False
                )
            started.set()
            self._lines.put_nowait(None)

        self._prompt, self._lines = None, asyncio.Queue()
        editing = asyncio.create_task(edit())
        try:
            await started.wait()
            await asyncio.sleep(SETTLE)
            yield
        finally:
            editing.cancel()
            await asyncio.wait([editing])

    def say(self, *lines: Text, verbatim: bool = False) -> None:
        rows = self._rows(lines)
        self._unread += len(rows)
        app = self._session.app
        if app.is_running:
            app.renderer.erase()
        app.print_text(
            ANSI("".join(self._paint(row) + "\n" for row in (lines if verbatim else rows)))
        )
        app.invalidate()

    def ask(self, prompt: Prompt) -> None:
        self._prompt = prompt
        self._session.app.invalidate()

    async def read(self) -> TypedLine | None:
        line = await self._lines.get()
        if line is None:
            self._lines.put_nowait(None)
        return line

    def echo(self, line: TypedLine) -> None:
        self.say(Text(f"> {inert(line.text)}"))

    def paragraph(self) -> None:
        self.say(Text())
        self._unread = 0

    def fits(self, lines: Sequence[Text], prompt: Prompt) -> bool:
        needed = len(self._rows(lines)) + len(self._prompt_rows(prompt))
        return not self._unread or self._unread + needed <= shutil.get_terminal_size().lines

    def _rows(self, lines: Sequence[Text]) -> list[Text]:
        return [row for line in lines for row in wrap(line, self.width)]

    def _paint(self, text: Text) -> str:
        with self._painter.capture() as painted:
            self._painter.print(text, end="", soft_wrap=True)
        return painted.get()

    def _prompt_rows(self, prompt: Prompt) -> list[Text]:
        title = prompt.title
        if (left := prompt.seconds_left) is not None:
            clock = f"{left // 60}:{left % 60:02}" if left < 3600 else self.words.time(left).plain
            title = Text(f"[{clock}] ") + title
        hint = [Text.assemble(prompt.hint, style="italic")] if prompt.hint else []
        rows = self._rows([*hint, *numbered(prompt.entries, self.width), title])
        if rows[-1].cell_len > self.width - _TYPING_ROOM:
            rows.append(Text())
        rows[-1].append(" > " if rows[-1] else "> ")
        return rows

    def _message(self) -> ANSI:
        rows = self._prompt_rows(self._prompt) if self._prompt else []
        return ANSI("\n".join(map(self._paint, rows)))

    def _note_shown(self, _: object) -> None:
        self._on_show = self._prompt
        if not self._session.default_buffer.text:
            self._begun_at = self._prompt

    def _accept(self, buffer: Buffer) -> bool:
        text = buffer.text.strip()
        # A number answers the menu that was on show when it was begun, which may have gone since.
        self._lines.put_nowait(
            TypedLine(text, self._begun_at if text.isdecimal() else self._on_show)
        )
        self._unread, self._begun_at = 0, self._on_show
        return False

    def _key_bindings(self) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("c-c")
        def _quit(event: KeyPressEvent) -> None:
            if not event.app.is_done:
                event.app.exit(exception=EOFError)

        return keys


class _Completer(Completer):
    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        before, _, begun = document.text_before_cursor.rpartition(" ")
        for word in self._terminal.complete(before):
            if fold(word).startswith(fold(begun)):
                yield Completion(word + " ", -len(begun))
