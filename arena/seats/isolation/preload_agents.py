"""Loading the bots that an isolated bot asks or rolls out, before its clock starts."""

import arena
from arena.encoding.network import forward, play_network
from arena.encoding.views import encode_views
from arena.jit import cache
from arena.jit.decorator import load_with_callees
from arena.jit.dependencies import compiled_forms
from arena.seats.lineup.kinds import is_compiled, is_policy
from arena.seats.lineup.registry import NPZ, find, installed
from arena.statistics.intervals import CONFIDENCE, student_quantile

HOUSE = "arena_agents"
KEY_DIGITS = 16  # of its cache key, with which a compiled function's name ends


def preload_agents(names: set[str]) -> dict[str, bytes]:
    """Load the house bots among the names in a bot's files, if it uses `load_agent` or
    `action_values`. Returns their files in the cache. Nobody else's code is run."""
    if names.isdisjoint(("load_agent", "action_values")):
        return {}
    sources = {name.partition(",")[0].strip() for name in names}
    if "action_values" in names:
        sources.add("tag")  # its default
        student_quantile(1, CONFIDENCE)  # which imports SciPy
    house = [name for name, point in installed().items() if point.module.partition(".")[0] == HOUSE]
    bots = [bot for name in sources.intersection(house) if is_compiled(bot := find(name)[0])]
    policies = any(map(is_policy, bots)) or any(source.lower().endswith(NPZ) for source in sources)
    kernels = [compiled_forms[each] for each in (play_network, forward, encode_views) if policies]
    keys = [code.fndesc.qualname[-KEY_DIGITS:] for bot in bots for code in bot.code if code]
    files = {
        path.name: path.read_bytes()
        for folder in cache.folders()[0]
        for key in keys
        for path in folder.glob(f"*-{key}*.kernel")
    }
    _ = arena.load_agent  # importing it takes a while too
    return files | load_with_callees(kernels, b"".join(files.values()))
