import signal


def stop_like_ctrl_c() -> None:
    """Makes the usual ways of stopping a command raise `KeyboardInterrupt`, so that it can clean up."""
    # SIGINT is named too, since a shell starts background commands with it ignored.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    # A terminal sends this when it is closed. Under `nohup` it stays ignored.
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
