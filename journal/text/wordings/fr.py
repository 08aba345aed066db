"""French wordings."""

from journal.text.wordings.language import Language, Phrases

LANGUAGE = Language(
    code="fr",
    anywhere={
        "next": "prochaine étape|prochaines étapes|étape suivante|étapes suivantes|"
        "prochaine action|prochaines actions|prochaine tâche|prochaines tâches|prochains pas|"
        "à suivre",
        "resume": "prochaine session|point de reprise",
        "remaining": "à faire|reste à faire|ce qui reste|tâches restantes|travail restant|"
        "à venir|non commencé",
        "plan": "plan daction|plan dimplémentation",
        "later": "améliorations futures|long terme",
        "blockers": "blocage|blocages|bloquants|bloqueurs",
        "issues": "problèmes connus|bugs connus|bogues connus|problèmes ouverts|problèmes en cours",
        "questions": "questions ouvertes|questions en suspens|limitations connues",
        "doing": "en cours|tâche actuelle",
        "done": "terminé|terminée|terminés|terminées|ce qui fonctionne|ce qui a été fait|"
        "ce qui est fait|réalisé|réalisations|complété|complétées|résolus",
        "state": "état actuel|statut actuel|situation actuelle|état du projet|où on en est",
        "log": "historique|journal des sessions|journal de bord",
        "aside": "critères dacceptation|hors périmètre|ne sera pas fait",
        "other": "non bloquants",
    },
    opening={
        "resume": "prochain|prochaine|prochains|prochaines",
    },
    alone={
        "next": "la suite|ensuite|suivant|prochain",
        "remaining": "restant|reste|en attente|prévu",
        "later": "plus tard|idées",
        "blockers": "bloqué|bloquant",
        "issues": "problèmes",
        "questions": "risques",
        "done": "fait|livré|corrigé",
        "state": "état|statut",
        "aside": "modèle|légende",
        "filler": "le|les|des|du|et|pour|par|tâches|priorité|haute|moyenne|basse|immédiat|"
        "immédiates|court terme|actuellement|pour linstant|connu",
        "nothing": "aucun|aucune|néant|ras|tout est fait",
        "no": "rien|pas de",
        "shelved": "reporté|reportés|reportées|différé|en pause|en suspens|mis de côté",
    },
    statuses={
        "done": "fait|terminé|terminée|livré|corrigé|résolu",
        "doing": "en cours|partiel",
        "blocked": "bloqué|bloquée",
        "todo": "à faire|prévu|en attente|non commencé|à venir|planifié",
        "dropped": "annulé|abandonné|reporté",
    },
    verdicts={
        "passed": "réussi|réussis|passent",
        "failed": "échec|échecs|échoue|échouent|erreur|erreurs",
    },
    columns={
        "task": "tâche|fonctionnalité|étape|nom|problème",
        "status": "statut|état|avancement",
    },
    fields={
        "types": "typage",
        "filler": "état|statut|des|dernier|résultat",
        "stage": "jalon|semaine",
        "goal": "objectif|tâche",
    },
    entry="séance|jour",
    newest_first="plus récent en premier|plus récent en haut",
    leads="la prochaine étape est de |la prochaine étape consiste à ",
    phrases=Phrases(
        statuses="Terminé|En cours|Bloqué|À faire",
        fields="Dernier commit|Tests|Lint|Types|Build",
        fixed="Corrigé",
        passing="réussi",
        failing="en échec",
        counted="{count} réussis",
        check_fails="La vérification `{name}` échoue",
    ),
    usual_titles={
        "state": "état actuel",
        "done": "terminé|fait",
        "doing": "en cours",
        "blockers": "problèmes connus|blocages",
        "next": "prochaines étapes|prochaine étape|étapes suivantes|à suivre",
    },
    decision_labels={
        "title": "Titre|Sujet",
        "decision": "Décision|Choix",
        "why": "Raison|Raisons|Pourquoi|Motif",
        "context": "Contexte|Problème",
        "rejected": "Alternatives rejetées|Alternatives écartées|Alternatives envisagées|"
        "Écarté|Alternative écartée|Alternative rejetée|Rejeté|Alternatives considérées",
        "options": "Options envisagées|Options considérées",
        "constraints": "Contrainte|Contraintes|Règle",
        "consequences": "Conséquences|Compromis",
        "status": "Statut|État",
        "date": "Date",
        "successor": "Remplacée par|Remplacé par",
        "detail": "Mise en œuvre|Remarques",
        "log": "Journal des décisions",
        "aside": "Questions ouvertes|Décisions en attente|Sommaire|Prochaines étapes",
        "template": "Modèle|Gabarit",
    },
    decision_statuses={
        "accepted": "Acceptée|Accepté|Adoptée|Validée|Validé|Retenue",
        "proposed": "Proposée|Brouillon|En attente",
        "superseded": "Remplacée par|Remplacée|Remplacé par",
        "rejected": "Rejetée|Rejeté",
        "deprecated": "Abandonnée|Dépréciée|Annulée|Caduque",
        "partly": "Partiellement|En partie",
        "not": "Non|Pas",
    },
)
