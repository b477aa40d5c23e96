"""Stands for a library that has had an upgrade."""


def draw_bars(values, width=40):
    """One line of text for each value. Before version 2 this was called `bar_chart`."""
    top = max(values.values())
    return "\n".join(
        f"{name:<6}{'#' * round(width * value / top)} {value}" for name, value in values.items()
    )


def draw_table(values, width=40):
    """The values in two columns."""
    return "\n".join(f"{name:<{width}}{value}" for name, value in values.items())
