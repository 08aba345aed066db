from journal.machine.process import Transcript as Transcript
