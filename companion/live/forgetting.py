"""Taking out of a running evening what has been deleted from the history."""

from dataclasses import replace

from companion.live.hosting.host import Host
from companion.live.hosting.party import Party
from companion.live.session import Phase, Session


def forget_result(session: Session, game_id: str) -> None:
    """Nothing more is shown of that game, and its win is lost."""
    with session.changing():
        if session.phase is Phase.OVER and game_id == session.playing().id:
            session.go_to(Phase.DEAL)
        if session.last and game_id == session.last.play.id:
            session.last = None
            session.taping.forget()
        session.party.forget(game_id)


def forget_everyone(session: Session) -> None:
    """But for a game in play, which goes on with its players and no score."""
    with session.changing():
        game = None if session.phase is Phase.OVER else session.game
        board = replace(session.board, results=()) if game else None
        if game is None:
            session.go_to(Phase.SET_UP)
        session.last = None
        session.decline_resume()
        session.party, session.host = Party(session.party.roster, board, None), Host()
        session.taping.forget()
