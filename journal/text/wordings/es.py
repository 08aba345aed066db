"""Spanish wordings."""

from journal.text.wordings.language import Language, Phrases

LANGUAGE = Language(
    code="es",
    anywhere={
        "avoid": "qué no hacer|intentos fallidos",
        "next": "próximo paso|próximos pasos|siguiente paso|siguientes pasos|pasos siguientes|"
        "próxima acción|siguiente acción|próximas acciones|próxima tarea|siguiente tarea|"
        "próximas tareas|siguientes tareas|qué sigue|lo que sigue|pasos a seguir|"
        "próximas prioridades|próximo objetivo|siguiente objetivo|por dónde seguir|"
        "qué hacer ahora",
        "resume": "próxima sesión|siguiente sesión|siguiente fase|dónde retomar|para retomar",
        "remaining": "pendientes|por hacer|qué falta|lo que falta|qué queda|trabajo pendiente|"
        "trabajo restante|por implementar|sin empezar|no iniciado|no implementado|"
        "tareas restantes|lo que queda|falta por|por completar",
        "plan": "plan de acción|plan de implementación|plan de trabajo",
        "later": "mejoras futuras|trabajo futuro|largo plazo",
        "blockers": "bloqueo|bloqueos|bloqueante|bloqueantes",
        "issues": "problemas conocidos|errores conocidos|bugs conocidos|issues conocidos|"
        "problemas abiertos|problemas actuales|problemas pendientes|bugs pendientes|sin resolver",
        "questions": "preguntas abiertas|dudas abiertas|decisiones pendientes|"
        "limitaciones conocidas",
        "doing": "en curso|en progreso|en proceso|en desarrollo|trabajando en|tarea actual|"
        "en marcha",
        "done": "completado|completada|completados|completadas|qué funciona|lo que funciona|"
        "qué se hizo|lo que se hizo|resueltos|terminado|logros|cambios recientes",
        "state": "estado actual|situación actual|foco actual|enfoque actual|dónde estamos|"
        "estado general|estado del proyecto",
        "log": "historial|bitácora|registro de sesiones|registro de cambios",
        "aside": "plantilla|criterios de aceptación|fuera de alcance|lecciones aprendidas|"
        "fuera del alcance|no se hará",
    },
    opening={
        "resume": "siguiente|siguientes",
        "remaining": "pendiente",
    },
    alone={
        "next": "siguiente|siguientes|a continuación",
        "remaining": "pendiente|faltante|planificado",
        "later": "más adelante",
        "blockers": "esperando|obstáculos",
        "issues": "errores|incidencias|fallos",
        "questions": "riesgos|dudas|preguntas",
        "doing": "haciendo|ahora",
        "done": "hecho|hechos|listo|resuelto|corregido|implementado",
        "state": "estado|fase actual",
        "log": "sesiones|registro",
        "aside": "leyenda|ejemplo|reglas|índice",
        "filler": "el|la|los|las|lo|de|del|y|en|esta|hasta ahora|por ahora|actual|actualmente|"
        "tareas|trabajo|prioridad|alta|media|baja|inmediato|inmediatos|inmediata|corto plazo|"
        "mediano plazo|sesión|orden|conocido",
        "nothing": "ninguno|ninguna|ningún|todo listo|todo hecho|todo completado|no hay",
        "no": "sin",
        "shelved": "pospuesto|pospuestos|pospuestas|aplazado|aplazados|aplazadas|aparcado|"
        "en espera|en pausa",
    },
    statuses={
        "done": "hecho|hecha|completado|completada|completa|terminado|terminada|listo|resuelto|"
        "corregido|cerrado|implementado",
        "doing": "en curso|en progreso|en proceso|en desarrollo",
        "blocked": "en espera",
        "todo": "pendiente|por hacer|sin empezar|no iniciado|planificado|planeado|abierto|"
        "siguiente",
        "dropped": "cancelada|pospuesto",
    },
    verdicts={
        "passed": "pasa|pasan|pasando|pasaron",
        "failed": "falla|fallan|fallando|fallo|fallos|fallaron|errores",
    },
    columns={
        "task": "tarea|funcionalidad|acción|nombre|descripción|paso|módulo",
        "status": "estado|avance|progreso",
    },
    fields={
        "tests": "prueba|pruebas",
        "build": "compilación",
        "date": "fecha",
        "filler": "estado|las|los|del|actual",
        "stage": "hito",
        "goal": "tarea|meta",
        "detail": "síntoma|archivo|archivos|solución|descripción|prioridad",
    },
    entry="sesión|iteración|ronda",
    newest_first="más reciente primero|más recientes primero|más reciente arriba",
    leads="el siguiente paso es |el próximo paso es |lo siguiente es ",
    phrases=Phrases(
        statuses="Hecho|En curso|Bloqueado|Pendiente",
        fields="Último commit|Pruebas|Lint|Tipos|Compilación",
        fixed="Corregido",
        passing="pasa",
        failing="falla",
        counted="{count} pasan",
        check_fails="La comprobación `{name}` falla",
    ),
    usual_titles={
        "state": "estado actual|estado",
        "done": "completado|hecho",
        "doing": "en curso|en progreso",
        "blockers": "problemas conocidos|bloqueos",
        "next": "próximos pasos|próximo paso|siguientes pasos|siguiente paso|siguiente",
    },
    cues={
        "focus": "enfoque",
    },
    decision_labels={
        "title": "Título|Asunto",
        "decision": "Decisión|Elección|Decisión tomada",
        "why": "Motivo|Por qué|Razón|Razones|Justificación|Motivación|Fundamento",
        "context": "Contexto|Antecedentes",
        "rejected": "Alternativas descartadas|Alternativas|Alternativa|"
        "Alternativas consideradas|Alternativa descartada|Alternativas rechazadas|Rechazado|"
        "Alternativas evaluadas",
        "options": "Opciones|Opciones consideradas",
        "constraints": "Restricción|Restricciones|Regla",
        "consequences": "Consecuencias|Consecuencia|Implicaciones",
        "status": "Estado|Estatus",
        "date": "Fecha",
        "successor": "Reemplazada por|Sustituida por",
        "detail": "Implementación|Notas|Detalles",
        "log": "Decisiones|Registro de decisiones|Sesión",
        "aside": "Preguntas abiertas|Decisiones pendientes|Pendientes|Referencias|"
        "Cómo usar|Próximos pasos",
        "template": "Plantilla|Plantilla ADR|Plantilla de decisión",
    },
    decision_statuses={
        "accepted": "Aceptada|Aceptado|Aprobada|Aprobado|Activa|Elegida|Aceptado|Aprobado|"
        "Completado|Completada",
        "proposed": "Propuesta|Propuesto|Pendiente|Borrador",
        "superseded": "Reemplazada por|Reemplazada|Reemplazado|Sustituida|Sustituido",
        "rejected": "Rechazada|Rechazado|Descartada",
        "deprecated": "Retirada|Revocada|Derogada",
        "partly": "En parte",
        "not": "No|Sin",
    },
)
