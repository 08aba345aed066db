"""The main titles in languages that have no table. What the journal writes there is English."""

from journal.text.wordings import en
from journal.text.wordings.language import Language

# Italian, Turkish, Vietnamese, Indonesian, Dutch, Ukrainian, Bulgarian, Swedish and Czech.
LANGUAGE = Language(
    code="others",
    anywhere={
        "next": "prossimo passo|prossimi passi|prossime attività|sonraki adım|sonraki adımlar|"
        "sıradaki adım|sıradaki adımlar|bước tiếp theo|việc tiếp theo|langkah selanjutnya|"
        "langkah berikutnya|volgende stap|volgende stappen|наступний крок|наступні кроки|"
        "nästa steg|další kroky|prossimi step|prossimo step|prossime azioni|следващи стъпки|"
        "следваща стъпка|prossima azione",
        "remaining": "da fare|cosa manca|yapılacaklar|kalan işler|việc cần làm|còn lại|"
        "belum selesai|nog te doen|що залишилось|що залишилося",
        "issues": "problemi noti|bilinen sorunlar|vấn đề đã biết|bekende problemen|відомі проблеми",
        "doing": "in corso|devam eden|devam edenler|đang thực hiện|đang làm|sedang dikerjakan|"
        "в процесі",
        "done": "completato|completati|tamamlanan|tamamlananlar|đã hoàn thành|sudah selesai|"
        "voltooid|виконано",
        "state": "stato attuale|mevcut durum|trạng thái hiện tại|status saat ini|huidige status|"
        "поточний стан",
    },
    opening={},
    alone={
        "shelved": "rimandato|rinviato|in pausa|ertelenen|ertelenenler|tạm hoãn|ditunda|"
        "uitgesteld|відкладено",
    },
    statuses={},
    verdicts={},
    columns={},
    fields={},
    entry="",
    newest_first="",
    leads="",
    phrases=en.LANGUAGE.phrases,
    decision_labels={
        "decision": "Decisione|Beslissing|Besluit|Quyết định",
        "why": "Motivazione|Perché|Reden|Waarom|Lý do",
        "context": "Contesto|Bối cảnh",
        "consequences": "Conseguenze|Gevolgen|Hệ quả",
        "status": "Stato|Trạng thái",
    },
    decision_statuses={
        "accepted": "Accettata|Accettato|Approvata|Attiva|Geaccepteerd|Đã chấp nhận|Chấp nhận",
        "superseded": "Superata|Superato|Sostituita|Vervangen door",
    },
    usual_titles={
        "next": "prossimi passi|sonraki adımlar|bước tiếp theo|langkah selanjutnya|"
        "volgende stappen|наступні кроки|nästa steg|další kroky|следващи стъпки",
    },
)
