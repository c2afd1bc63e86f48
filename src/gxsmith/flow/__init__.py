"""Follow the data through a workflow, as Galaxy's scheduler would, without running anything.

``Flow(definition_of).of(source)`` tells what a port carries: its kind, collection type, datatype and range, and
whether it may be absent. What neither the file nor a tool definition tells is None, and is never guessed.

``carried``     the records
``inference``   Flow, which follows connections through map-over, subworkflows, ``when`` and pick_value
``runs``        how one step runs; ``outputs`` tells what its ports then carry
``ports``       what one port gives, whatever feeds its step
``signatures``  what a step takes and gives, from its tool's definition or the table of Galaxy's own tools
``mapping``     what a connection makes its step run over
``conditions``  what a ``when`` expression reads
``operations``  where Galaxy's collection operations fail
``values``      whether a value suits a workflow input
"""

from gxsmith.flow.carried import Absence, Carried
from gxsmith.flow.inference import Flow
from gxsmith.flow.ports import declared_type
from gxsmith.flow.runs import Feed, Run

__all__ = ["Absence", "Carried", "Feed", "Flow", "Run", "declared_type"]
