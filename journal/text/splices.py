from journal.text.lines import Splice as Splice
from journal.text.lines import spliced as spliced
from journal.text.lines import stretches as stretches
