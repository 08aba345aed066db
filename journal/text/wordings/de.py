"""German wordings."""

from journal.text.wordings.language import Language, Phrases

LANGUAGE = Language(
    code="de",
    anywhere={
        "next": "nächste schritte|nächster schritt|nächsten schritte|naechste schritte|"
        "naechster schritt|nächste aufgabe|nächste aufgaben|nächste aktion|als nächstes",
        "resume": "nächste session|nächste sitzung",
        "remaining": "offene aufgaben|offene punkte|noch zu tun|noch offen|was fehlt|"
        "was noch fehlt|ausstehend",
        "plan": "umsetzungsplan",
        "issues": "bekannte probleme|bekannte fehler|bekannte bugs|offene probleme",
        "questions": "offene fragen|bekannte einschränkungen",
        "doing": "in arbeit|in bearbeitung|aktuelle aufgabe",
        "done": "erledigt|abgeschlossen|abgeschlossene|erledigte|was funktioniert|umgesetzt|"
        "behoben",
        "state": "aktueller stand|aktueller status|aktueller zustand|aktueller fokus|projektstand",
        "log": "verlauf|protokoll",
        "aside": "vorlage|akzeptanzkriterien|nicht im umfang|nicht im scope|wird nicht umgesetzt",
    },
    opening={
        "resume": "nächste|nächster|nächstes",
    },
    alone={
        "remaining": "offen|zu tun|geplant",
        "later": "später|ideen|zukunft",
        "blockers": "blockiert|hindernisse|blockaden",
        "issues": "probleme|fehler",
        "questions": "risiken",
        "done": "fertig",
        "state": "stand",
        "filler": "der|die|das|und|für|aufgaben|priorität|hoch|mittel|niedrig|aktuell|derzeit|"
        "sofort|kurzfristig|bekannt|bekannten",
        "nothing": "alles erledigt",
        "no": "keine|keiner|nichts",
        "resume": "morgen|morgen zuerst",
        "shelved": "zurückgestellt|verschoben|vertagt|pausiert|geparkt|auf eis",
    },
    statuses={
        "done": "erledigt|fertig|abgeschlossen|behoben|umgesetzt",
        "doing": "in arbeit|in bearbeitung|läuft|teilweise",
        "blocked": "blockiert",
        "todo": "offen|geplant|ausstehend|nicht begonnen",
        "dropped": "verworfen|entfällt|entfallen",
    },
    verdicts={
        "passed": "bestanden|grün",
        "failed": "fehl|fehlgeschlagen|fehler",
    },
    columns={
        "task": "aufgabe|funktion|beschreibung|schritt|thema",
        "status": "stand|fortschritt",
    },
    fields={
        "types": "typen|typprüfung",
        "date": "datum",
        "filler": "letzter|aktueller|ergebnis",
        "stage": "meilenstein|woche",
        "goal": "ziel|aufgabe",
    },
    entry="sitzung|tag",
    newest_first="neueste zuerst|neueste oben",
    leads="der nächste schritt ist |als nächstes ",
    phrases=Phrases(
        statuses="Erledigt|In Arbeit|Blockiert|Offen",
        fields="Letzter Commit|Tests|Lint|Typen|Build",
        fixed="Behoben",
        passing="bestanden",
        failing="fehlgeschlagen",
        counted="{count} bestanden",
        check_fails="Prüfung `{name}` schlägt fehl",
    ),
    usual_titles={
        "state": "aktueller stand|status",
        "done": "erledigt",
        "doing": "in arbeit",
        "blockers": "bekannte probleme|blocker",
        "next": "nächste schritte|nächster schritt|als nächstes",
    },
    decision_labels={
        "title": "Titel|Thema",
        "decision": "Entscheidung|Beschluss|Entscheid|Annahme",
        "why": "Begründung|Grund|Gründe|Warum",
        "context": "Kontext|Hintergrund|Ausgangslage",
        "rejected": "Verworfen|Alternativen|Verworfene Alternativen|Verworfene Alternative|"
        "Betrachtete Alternativen",
        "options": "Optionen|Betrachtete Optionen",
        "constraints": "Einschränkung|Einschränkungen|Randbedingungen|Regel",
        "consequences": "Konsequenzen|Konsequenz|Folgen|Folge|Auswirkungen",
        "status": "Status",
        "date": "Datum",
        "id": "Nr",
        "successor": "Ersetzt durch",
        "detail": "Umsetzung|Hinweis",
        "log": "Entscheidungen|Entscheidungsprotokoll|Sitzung",
        "aside": "Offene Fragen|Offene Punkte|Offene Entscheidungen|Inhalt|Nächste Schritte",
        "template": "Vorlage",
    },
    decision_statuses={
        "accepted": "Angenommen|Akzeptiert|Beschlossen|Gültig",
        "proposed": "Vorgeschlagen|Entwurf|Offen",
        "superseded": "Ersetzt durch|Abgelöst|Überholt",
        "rejected": "Abgelehnt|Verworfen",
        "deprecated": "Zurückgezogen|Veraltet",
        "partly": "Teilweise",
        "not": "Nicht|Kein",
    },
)
