from arena.base.layout import lend_released_name

lend_released_name("matches", "arena.core.matches")
