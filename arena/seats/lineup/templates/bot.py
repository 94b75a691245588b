"""A poker bot that speaks poker-arena's JSON-lines protocol: `cmd:python3 bot.py`.

Standard output is for answers alone. Print anything else to standard error.
"""

import json
import sys
from typing import Any


def decide(view: dict[str, Any]) -> dict[str, Any]:
    if view["drawing"]:
        return {"action": "discard", "cards": []}
    hole = [card[0] for card in view["hole"]]
    seen = hole + [card[0] for card in view["board"]]
    paired = any(seen.count(rank) > 1 for rank in hole)
    if paired and view["can_raise"]:
        return {"action": "raise", "to": view["min_raise_to"]}
    return {"action": "call" if paired or view["to_call"] <= view["big_blind"] else "fold"}


if __name__ == "__main__":
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            print(json.dumps({"protocol": 1}), flush=True)
        elif message["type"] == "act":
            print(json.dumps({"id": message["id"], **decide(message["view"])}), flush=True)
