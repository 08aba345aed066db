from journal.tui.rows.work import field_label as field_label
