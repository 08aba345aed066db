from journal.handoffs.memory_folder import memory_warnings as memory_warnings
