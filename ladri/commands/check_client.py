"""`ladri check-client`."""

import click

from ladri.commands.running_programs import patience_option, prepare_to_run_programs


@click.command("check-client", context_settings={"allow_interspersed_args": False})
@click.option(
    "--scene",
    "scenes",
    metavar="NAME",
    multiple=True,
    help="Run only this scene. May be repeated. `all` adds the slow scene, silent-link.",
)
@patience_option(10.0, "How long the client may take to move, to come back, or to exit.")
@click.option("--verbose", is_flag=True, help="Print every frame whole, for passes too.")
@click.argument("command", nargs=-1, required=True)
def check_client(
    scenes: tuple[str, ...], patience: float, verbose: bool, command: tuple[str, ...]
) -> None:
    """Test a client of your own, in any language, against a real server.

    COMMAND is run once for each scene, with an invite as its last argument, or in place of
    {invite}. It must join that table, play by itself, and exit with status 0 after the result.

    \b
    ladri check-client -- node bot.js
    ladri check-client --scene restart -- ./bot --table {invite}
    """
    import asyncio

    from ladri.conformance.scenes import SCENES, USUAL
    from ladri.conformance.verdict import run_scene
    from ladri.processes.client_process import CannotRun
    from server.gateway.server import CannotStart

    names = [name.strip().lower().replace("_", "-") for name in scenes] or USUAL
    if unknown := [name for name in names if name not in (*SCENES, "all")]:
        message = f"there is no scene {unknown[0]!r}. There are: {', '.join(SCENES)}"
        raise click.BadParameter(message, param_hint="--scene")
    names = [name for name in SCENES if name in names or "all" in names]

    prepare_to_run_programs()
    failed = []
    for name in names:
        try:
            verdict = asyncio.run(run_scene(name, command, patience))
        except (CannotRun, CannotStart, OSError) as problem:
            raise click.UsageError(str(problem)) from None
        click.echo("\n".join(verdict.lines(verbose)))
        if verdict.failure:
            failed.append(name)
        if not verdict.transcript:
            raise click.ClickException("the client never connected, so no other scene was run")
    click.echo(f"\n{len(names) - len(failed)} of {len(names)} scenes passed.")
    if failed:
        click.echo(f"To see one in full, add: --verbose --scene {failed[0]}")
        raise SystemExit(1)
