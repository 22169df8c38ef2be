"""The one reader of users' tables: a `sheet` of `cells` and its `header` make a `table`."""
