"""The one reader of users' tables: a `sheet` of `cells` becomes a `table` with named columns."""
