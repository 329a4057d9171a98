"""A semantic cache in front of an OpenAI-style client.

Run it: python examples/chat_cache.py
"""

import json
import uuid
from types import SimpleNamespace
from typing import Any

from samesense import Engine
from samesense.jobs.cache import Collection

DAY = 24 * 60 * 60
LONGEST_QUESTION = 20_000  # SAMESENSE_MAX_TEXT_CHARS


def chat(client: Any, cache: Collection, user: str, messages: list[dict], **settings: Any) -> str:
    """The model's reply to messages that end with the user's text."""
    *earlier, last = messages
    question = last["content"]
    cacheable = isinstance(question, str) and question.strip() and len(question) <= LONGEST_QUESTION
    # Only the question is judged. All else that shapes the reply must be identical.
    scope = json.dumps([user, settings, earlier, last["role"]], sort_keys=True)
    if cacheable and (hit := cache.match(question, scope=scope).match):
        print(f"hit   {user}: {question}")
        return hit.data
    print(f"miss  {user}: {question}")
    reply = client.chat.completions.create(messages=messages, **settings).choices[0].message.content
    if cacheable and reply:
        cache.put(uuid.uuid4().hex, question, reply, expires_in=DAY, scope=scope)
    return reply


def offline_client() -> Any:
    """Stands in for `openai.OpenAI()`, so that this runs without a key."""

    def create(messages: list[dict], **_: Any) -> Any:
        message = SimpleNamespace(content=f"The model's answer to: {messages[-1]['content']}")
        return SimpleNamespace(choices=[SimpleNamespace(message=message)])

    return SimpleNamespace(chat=SimpleNamespace(completions=SimpleNamespace(create=create)))


if __name__ == "__main__":
    cache = Engine.load().collection(f"example-{uuid.uuid4()}")
    cache.put_many([])  # creates it
    system = {"role": "system", "content": "You answer for an online shop."}
    try:
        for user, model, question in [
            ("ann", "small", "How do I cancel my subscription?"),
            ("ann", "small", "how can i cancel my subscription"),
            ("ann", "small", "How do I renew my subscription?"),
            ("ann", "large", "How do I cancel my subscription?"),
            ("bob", "small", "How do I cancel my subscription?"),
        ]:
            messages = [system, {"role": "user", "content": question}]
            chat(offline_client(), cache, user, messages, model=model)
    finally:
        cache.drop()  # a real cache keeps its name, and so its items, from run to run
