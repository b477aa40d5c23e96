"""What tokens cost, from the table that is installed with genai-prices."""

import contextlib

from genai_prices import Usage, calc_price

from reknit.llm.providers import Endpoint
from reknit.records.model import Reply


def price(endpoint: Endpoint, reply: Reply) -> float | None:
    if not endpoint.is_remote:
        return None  # it may be free, or pass the request on to anyone
    usage = Usage(
        input_tokens=reply.prompt_tokens,
        cache_read_tokens=min(reply.cached_tokens, reply.prompt_tokens),
        output_tokens=reply.reply_tokens,
    )
    # Whoever is known to be at that address sets the price, whatever protocol they speak.
    with contextlib.suppress(LookupError):
        found = calc_price(usage, endpoint.model, provider_api_url=endpoint.address)
        return float(found.total_price)
    with contextlib.suppress(LookupError):
        return float(calc_price(usage, endpoint.model, provider_id=endpoint.provider).total_price)
    return None
