"""Well-known things of which a project picks one, so that to pick another ends the first."""

from functools import cache

from recall_memory.language.terms import subject

_FAMILIES = """
npm pnpm yarn bun
pip uv poetry pipenv conda pdm
maven gradle
jest vitest mocha jasmine
pytest unittest
playwright cypress selenium puppeteer
black ruff yapf
flake8 pylint ruff
mypy pyright
eslint biome oxlint
prettier biome
webpack vite rollup esbuild
docker podman
postgres postgresql mysql mariadb sqlite mongodb duckdb
redis memcached valkey
kafka rabbitmq nats sqs
zod yup joi valibot
requests httpx aiohttp
pandas polars
react vue svelte angular
django flask fastapi
tabs spaces
single double
camelCase snake_case kebab PascalCase
british american
"""


def of(terms: frozenset[str]) -> frozenset[str]:
    """Return the terms for whatever could stand in the place of one of these."""
    related = (family for family in _families() if not family.isdisjoint(terms))
    return frozenset().union(*related) - terms


def is_known(terms: frozenset[str]) -> bool:
    return bool(terms) and any(terms <= family for family in _families())


@cache
def _families() -> list[frozenset[str]]:
    return [subject(line) for line in _FAMILIES.strip().splitlines()]
