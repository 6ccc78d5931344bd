"""Models that were set in the app."""

import sqlalchemy as sa

from wakeful.store.columns import Text, identity, metadata, optional, required, where

models = sa.Table(
    "models",
    metadata,
    *identity(),
    required("name", Text, unique=True),
    optional("sealed_key", Text),
    optional("base_url", Text),
    optional("input_price", sa.Float),
    optional("output_price", sa.Float),
    required("is_default", sa.Boolean),
    required("is_judge", sa.Boolean),
    sa.Index(None, "is_default", unique=True, **where("is_default")),
    sa.Index(None, "is_judge", unique=True, **where("is_judge")),
)
