from journal.machine.programs import copy_to_system as copy_to_system
