"""How authors improve a bot: scouting reports and sparring."""
