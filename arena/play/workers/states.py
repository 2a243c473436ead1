"""The states of a match in a worker, and the changes allowed among them.

A new match starts its players, and then goes back and forth between waiting for a round to be due and asking for
its moves. In the end it makes the game's last call. It rests when it is paused, over or stopped: no call is under way
then, and the worker stores it. A match can be stopped in any state, and first lets the calls under way finish.
"""

from enum import Enum

State = Enum("State", "NEW STARTING BETWEEN_ROUNDS ASKING FINISHING PAUSED OVER STOPPING STOPPED")

TRANSITIONS = {
    State.NEW: (State.STARTING, State.STOPPING),
    State.STARTING: (State.BETWEEN_ROUNDS, State.STOPPING),
    State.BETWEEN_ROUNDS: (State.ASKING, State.PAUSED, State.FINISHING, State.STOPPING),
    State.ASKING: (State.BETWEEN_ROUNDS, State.STOPPING),
    State.FINISHING: (State.OVER, State.STOPPING),
    State.PAUSED: (State.BETWEEN_ROUNDS, State.STOPPING),
    State.OVER: (State.STOPPING,),
    State.STOPPING: (State.STOPPED,),
    State.STOPPED: (),
}
IN_PLAY = (State.STARTING, State.BETWEEN_ROUNDS, State.ASKING, State.FINISHING)
CALLED_OFF = (State.STOPPING, State.STOPPED)
