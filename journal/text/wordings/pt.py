"""Portuguese wordings."""

from journal.text.wordings.language import Language, Phrases

LANGUAGE = Language(
    code="pt",
    anywhere={
        "avoid": "o que não fazer|tentativas falhas",
        "next": "próximo passo|próximos passos|próxima ação|próximas ações|próxima tarefa|"
        "próximas tarefas|próxima etapa|próximas etapas|próximas prioridades|próximas tentativas|"
        "a seguir|o que vem a seguir|passos seguintes|próximo objetivo|o que fazer agora|"
        "o que fazer a seguir",
        "resume": "próxima sessão|próxima fase|onde retomar|ponto de retomada",
        "remaining": "o que falta|a fazer|por fazer|pendências|tarefas pendentes|itens pendentes|"
        "trabalho restante|não iniciado|não implementado|não concluído|tarefas restantes|"
        "o que resta|falta fazer|a implementar",
        "plan": "plano de ação|plano de implementação",
        "later": "melhorias futuras|trabalho futuro|longo prazo",
        "blockers": "bloqueio|bloqueios|bloqueadores|impedimento|impedimentos",
        "issues": "problemas conhecidos|bugs conhecidos|erros conhecidos|issues conhecidas|"
        "problemas em aberto|problemas abertos|problemas atuais|problemas pendentes",
        "questions": "questões em aberto|perguntas em aberto|dúvidas em aberto|"
        "decisões pendentes|limitações conhecidas",
        "doing": "em andamento|em progresso|em desenvolvimento|trabalhando em|tarefa atual|"
        "em execução|em curso",
        "done": "concluído|concluída|concluídos|concluídas|o que foi feito|o que funciona|"
        "o que já funciona|resolvidos|corrigidos|finalizado|finalizadas|mudanças recentes|"
        "alterações recentes",
        "state": "estado atual|status atual|situação atual|foco atual|onde estamos|onde paramos|"
        "status geral|estado do projeto",
        "log": "histórico|registro de sessões|diário",
        "aside": "critérios de aceite|critérios de aceitação|fora de escopo|fora do escopo|"
        "lições aprendidas|não será feito|não faremos",
    },
    opening={
        "resume": "próximo|próxima|próximos|próximas",
        "remaining": "pendente|pendentes|falta",
    },
    alone={
        "next": "próximo|próxima|próximos|próximas|prioridades",
        "remaining": "pendente|pendentes|falta|faltando|restante|restantes|em aberto|planejado",
        "plan": "plano",
        "later": "futuro|ideias|depois",
        "blockers": "bloqueado|bloqueados|travado|aguardando",
        "issues": "problemas|erros",
        "questions": "riscos|dúvidas",
        "doing": "fazendo|agora",
        "done": "feito|feitos|pronto|entregue|entregas|realizado|resolvido|corrigido",
        "state": "situação|fase atual",
        "log": "sessões",
        "aside": "legenda|modelo|exemplo|regras",
        "filler": "o|os|as|do|da|dos|das|e|em|na|nesta|neste|por|para|já|até agora|no momento|"
        "momento|atual|atualmente|tarefas|itens|funcionalidades|prioridade|imediato|imediatos|"
        "imediata|sugeridos|sugerido|recomendado|recomendados|curto prazo|médio prazo|sessão|"
        "ordem|conhecido",
        "nothing": "nenhum|nenhuma|tudo concluído|tudo pronto|não há",
        "no": "nada|sem",
        "shelved": "adiado|adiados|adiada|adiadas|em espera|em pausa|pausado|suspenso",
    },
    statuses={
        "done": "concluído|concluída|feito|feita|pronto|pronta|finalizado|resolvido|corrigido|"
        "entregue|completo",
        "doing": "em andamento|em progresso|fazendo|parcial",
        "blocked": "bloqueado|bloqueada|aguardando",
        "todo": "pendente|a fazer|não iniciado|não iniciada|planejado|aberto|próximo",
        "dropped": "cancelado|descartado|adiado",
    },
    verdicts={
        "passed": "passa|passam|passando|passou|passaram",
        "failed": "falha|falhas|falham|falhando|falhou|falharam|erro|erros",
    },
    columns={
        "task": "tarefa|funcionalidade|ação|problema|nome|descrição|etapa|fase",
        "status": "situação|progresso",
    },
    fields={
        "tests": "teste|testes",
        "types": "tipos|tipagem",
        "build": "compilação",
        "date": "data",
        "filler": "dos|do|de|último|resultado|atual",
        "stage": "fase|etapa|semana|marco",
        "goal": "objetivo|tarefa",
        "detail": "problema|sintoma|causa|impacto|arquivo|arquivos|solução|descrição|prioridade",
    },
    entry="sessão|iteração|dia|rodada",
    newest_first="mais recente primeiro|mais recentes primeiro|recente … no topo|"
    "recentes … no topo|novas … no topo|nova … no topo|entradas … no topo",
    leads="o próximo passo é |próximo passo é |a próxima etapa é ",
    phrases=Phrases(
        statuses="Concluído|Em andamento|Bloqueado|Pendente",
        fields="Último commit|Testes|Lint|Tipos|Build",
        fixed="Corrigido",
        passing="passando",
        failing="falhando",
        counted="{count} passando",
        check_fails="A verificação `{name}` falha",
    ),
    usual_titles={
        "state": "estado atual",
        "done": "concluído|feito",
        "doing": "em andamento",
        "blockers": "problemas conhecidos|bloqueios",
        "next": "próximos passos|próximo passo|próximas etapas|a seguir",
    },
    cues={
        "focus": "foco",
    },
    decision_labels={
        "title": "Título|Tema|Assunto",
        "decision": "Decisão|Escolha|Decidido",
        "why": "Motivo|Motivos|Por quê|Porquê|Razão|Justificativa|Justificação|Racional|Motivação",
        "context": "Contexto|Problema",
        "rejected": "Alternativas rejeitadas|Alternativa rejeitada|Rejeitado|Descartado",
        "options": "Opções|Opções consideradas",
        "constraints": "Restrição|Restrições|Regra",
        "consequences": "Consequências|Consequência|Impacto|Implicações",
        "status": "Situação",
        "date": "Data",
        "successor": "Substituída por|Substituído por",
        "detail": "Implementação|Observações|Detalhes",
        "log": "Decisões|Registro de decisões|Sessão|Fase",
        "aside": "Questões em aberto|Perguntas em aberto|Decisões pendentes|Pendências|"
        "Sumário|Referências|Próximos passos|Como usar",
        "template": "Modelo|Formato|Modelo ADR|Modelo de ADR|Modelo de decisão",
    },
    decision_statuses={
        "accepted": "Aceita|Aceito|Aprovada|Aprovado|Ativa|Vigente|Concluída|Concluído|"
        "Aceito|Aprovado",
        "proposed": "Proposta|Proposto|Pendente|Rascunho",
        "superseded": "Substituída por|Substituída|Substituído|Superada|Superado",
        "rejected": "Rejeitada|Rejeitado",
        "deprecated": "Revogada|Obsoleta|Obsoleto|Descontinuada|Revertida",
        "partly": "Parcialmente|Em parte",
        "not": "Não|Nunca",
    },
)
