from arena.base.layout import lend_released_name

lend_released_name("people", "arena.features.people")
