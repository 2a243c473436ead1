"""The docs and each game's rules, shown in the site from their Markdown."""
