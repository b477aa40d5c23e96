"""Stands for a library that has had an upgrade."""


def shipping_cost(kilos, express=False):
    """In cents. This replaces `price_for`."""
    return (400 + 150 * kilos) * (2 if express else 1)
