from arena.cli import options


def agents(as_json: options.Json = False) -> None:
    """List the installed bots, and their parameters."""
    from arena.reporting.terminal.output import print_table
    from arena.seats.lineup.registry import list_agents

    with options.bots_print_to_stderr():
        bots = list_agents()
    if as_json:
        options.print_json(bots)
        return
    rows = [
        [bot["name"], bot["description"], " ".join(f"{k}={v}" for k, v in bot["params"].items())]
        for bot in bots
    ]
    print_table(["Bot", "Description", "Parameters"], rows, left=3)
