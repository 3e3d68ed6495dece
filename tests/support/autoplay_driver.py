"""Run automatic actions in tests."""


def run_auto_action(runner, action, step):
    """Run `action` until it stops and return the number of commands passed to `step`."""
    command_count = 0
    runner.start(action)
    while (command := runner.get_next_command()) is not None:
        runner.handle_result(step(command))
        command_count += 1
    return command_count
