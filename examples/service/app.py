"""A service with one broken endpoint.

    uvicorn app:app
    curl localhost:8000/quote/3
"""

import rates
from fastapi import FastAPI, HTTPException

import reknit

app = FastAPI()


@app.get("/health")
async def health():
    return "ok"


@app.get("/quote/{kilos}")
@reknit.heal
async def quote(kilos: int, express: bool = False):
    if kilos < 1:
        raise HTTPException(422, "a parcel weighs at least a kilo")
    return {"kilos": kilos, "cents": rates.price_for(kilos, express)}
