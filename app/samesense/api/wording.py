"""Words messages for the page, which names its controls where other clients get fields and flags.

The page asks for this with the header `SameSense-Wording: page`.
"""

from contextvars import ContextVar
from pathlib import Path
from typing import Any

from starlette.types import ASGIApp, Receive, Scope, Send

from samesense.core.messages import DEFAULT_PHRASEBOOK, Phrasebook, read_templates
from samesense.core.names import NAMES

PAGE_HEADER = (b"samesense-wording", b"page")

_is_for_page: ContextVar[bool] = ContextVar("is_for_page", default=False)


class PagePhrasebook(Phrasebook):
    """The default's sentences, but for those in `page_messages/`."""

    def format_field(self, value: Any, format_spec: str) -> str:
        match format_spec:
            case "control" | "task" | "method":
                return f"“{NAMES[format_spec + 's'][value]}”"
            case "verdicts":
                return ", ".join(NAMES["verdicts"][verdict] for verdict in value)
            case "upper":
                return str(value).upper()
            case "raise":
                return "ask whoever runs the server to raise the limit"
            case _:
                return super().format_field(value, format_spec)


PAGE_TEMPLATES = read_templates(*Path(__file__).with_name("page_messages").glob("*.toml"))
PAGE_PHRASEBOOK = PagePhrasebook({**DEFAULT_PHRASEBOOK.templates, **PAGE_TEMPLATES})


class ChooseWording:
    """Middleware that notes whether a request comes from the page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        token = _is_for_page.set(PAGE_HEADER in scope.get("headers", ()))
        try:
            await self.app(scope, receive, send)
        finally:
            _is_for_page.reset(token)


def reworded(content: Any) -> Any:
    """An answer's content, with every message in the words of the client that asked."""
    return _for_page(content) if _is_for_page.get() else content


def _for_page(content: Any) -> Any:
    if isinstance(content, dict):
        return {key: _for_page(value) for key, value in content.items()}
    if isinstance(content, list | tuple):
        return [_for_page(item) for item in content]
    return PAGE_PHRASEBOOK.reword(content)
