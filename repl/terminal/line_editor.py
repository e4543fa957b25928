"""Line editing in an interactive terminal, with completion and a history for each seat."""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.shortcuts import CompleteStyle

from ...grammar.diagnostics import harmless
from .drawing.screen import Screen
from .errors import Quit
from .keyboard import LONGEST, Completions, Keyboard


class LineEditor(Keyboard):
    interactive = True

    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        # Nothing here needs the cursor's row, and a terminal that does not answer would delay every prompt.
        os.environ.setdefault("PROMPT_TOOLKIT_NO_CPR", "1")
        self._sessions: dict[Hashable, PromptSession[str]] = defaultdict(_new_session)

    def _line(self, prompt: str, completions: Completions | None, history: Hashable) -> str:
        return self._typed(self._sessions[history], [("bold", harmless(prompt))], completions)

    def read_aside(self, prompt: str) -> str:
        return self._typed(_new_session(erased=True), [("reverse", prompt)], None)

    def _typed(self, session: PromptSession[str], prompt: StyleAndTextTuples, completions: Completions | None) -> str:
        self._screen.file.flush()
        try:
            text = session.prompt(prompt, completer=_Completer(completions))
        except EOFError:
            raise Quit from None
        first, *rest = text[:LONGEST].splitlines() or [""]
        self.typed_ahead += rest
        return first.strip()


def _new_session(erased: bool = False) -> PromptSession[str]:
    keys = KeyBindings()

    @keys.add("c-c")
    def clear_or_leave(event: KeyPressEvent) -> None:
        if event.current_buffer.text:
            event.current_buffer.reset()
        else:
            event.app.exit(exception=KeyboardInterrupt)

    # A menu would keep rows free under the prompt, and push the table off the screen.
    style = CompleteStyle.READLINE_LIKE
    return PromptSession(key_bindings=keys, complete_style=style, complete_while_typing=False, erase_when_done=erased)


class _Completer(Completer):
    def __init__(self, completions: Completions | None) -> None:
        self._completions = completions

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        for text, replaced in self._completions(document.text_before_cursor) if self._completions else ():
            yield Completion(harmless(text), -replaced)
