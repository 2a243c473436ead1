"""Django settings: `headless` for workers and commands, and `site`, which adds the pages."""
