"""The page at `/`: plain files from `static/`, which call the same routes as any other client."""

import json
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response

from samesense.core.names import NAMES

FOLDER = Path(__file__).with_name("static")
# Not left to `mimetypes`: Windows may call a script text/plain, and browsers then refuse to run it.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # makes any use of innerHTML an error
)
HEADERS = {
    "Content-Security-Policy": "; ".join(POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # an upgrade must not mix old scripts with new ones
}
FILES = {path.name: path.read_bytes() for path in FOLDER.iterdir() if path.suffix in MEDIA_TYPES}
# The reports and the server's messages use the same names, so the page gets them from there.
FILES["names.js"] = f"export default {json.dumps(NAMES)};".encode()

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
async def page() -> Response:
    """The page itself."""
    return await static_file("index.html")


@router.api_route("/static/{name}", methods=["GET", "HEAD"])
async def static_file(name: str) -> Response:
    """One of the page's scripts, styles or images."""
    if name not in FILES:
        raise HTTPException(404)
    return Response(FILES[name], headers=HEADERS, media_type=MEDIA_TYPES[Path(name).suffix])
