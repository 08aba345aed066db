"""English wordings."""

from journal.text.wordings.language import Language, Phrases

LANGUAGE = Language(
    code="en",
    anywhere={
        "avoid": "wrong turns|dead ends|what not to do|what didnt work|what did not work|"
        "failed approaches|failed attempts|do not retry|tried and failed|things to avoid|"
        "what we ruled out|what failed|donts|do not repeat|gotchas",
        "next": "next step|next steps|next action|next actions|next task|next tasks|"
        "next best step|next best action|next up|up next|whats next|what is next|what next|"
        "what comes next|what to do next|next priority|next priorities|next work|next move|"
        "next moves|next goal|next goals|next objective|next slice|next focus|next target|"
        "next concrete step|next recommended step|next recommended task|next immediate step|"
        "next immediate action|next logical step|next implementation step|next development step|"
        "do next|try next|immediate action|immediate actions|immediate priorities|"
        "immediate priority|immediate tasks|next thing|next things|next feature|next features|"
        "next story|next item|next items|next objectives|what to build next|what to work on|"
        "what you need to do|do this first|do first|what to tackle next|what should happen next|"
        "what to try next|next required action|next planned step|next planned work|next ticket|"
        "next deliverable|next experiment|next experiments|next pr|"
        "next ready|next unblocked|next in line|next candidate|next candidates|"
        "next available task|next eligible task|next pending task|tomorrows tasks|"
        "tomorrows plan|tasks for tomorrow|plan for tomorrow",
        "resume": "next area|next areas|"
        "next session|next phase|next sprint|next iteration|resume here|resume point|"
        "resume from|pick up here|where to pick up|where to resume|where to continue|"
        "continue from|action items|next agent should|next tries|next try|things to try|"
        "what to try|next agent|next developer|next time|for tomorrow|future sessions|"
        "where am i going|to unblock|action required|actions required|required action|"
        "required actions|where to start next|pick up next|next milestone|next week|"
        "starting point for|where to go from here|"
        "future steps|priority order|suggested order|recommended order|order of work",
        "remaining": "whats left|what is left|what remains|whats remaining|left to do|"
        "left to build|still to do|remaining work|remaining tasks|remaining steps|remaining items|"
        "work remaining|pending tasks|pending work|pending items|open tasks|open items|open work|"
        "outstanding work|outstanding tasks|outstanding items|todo|todos|to do list|"
        "not yet implemented|not yet done|not yet built|not yet started|not done|not started|"
        "not implemented|not completed|not complete|not finished|unfinished|needs to be done|"
        "still needed|whats missing|to be done|upcoming|loose ends|whats pending|what is pending|"
        "not built|not yet completed|not yet complete|still open|still missing|still pending|"
        "yet to be|to be implemented|to be completed|to implement|to build|follow up work|"
        "follow ups|follow up tasks|follow up items|needs to happen|what needs doing|"
        "whats not done|not yet addressed|"
        "what is not done|still to build|still to come|needs to be built|needs doing|"
        "left to implement|open threads|open follow ups|open followups|tasks ahead|work ahead|"
        "tasks remaining|steps remaining|planned work|planned tasks|planned features",
        "plan": "implementation plan|action plan|plan of action|fix plan|execution plan|"
        "proposed fix|proposed plan|recommended fix",
        "later": "backlog|future work|future enhancements|future improvements|future features|"
        "future ideas|future plans|future considerations|future tasks|future phases|nice to have|"
        "wishlist|wish list|someday|parking lot|icebox|long term|longer term|stretch goals|"
        "potential improvements|possible improvements|potential enhancements|"
        "optional enhancements|optional improvements|post mvp",
        "blockers": "blocker|blockers|blocked on|blocked by|blocking issues|blocking issue|"
        "impediments|roadblocks",
        "issues": "known issue|known issues|known bugs|known bug|known problems|known problem|"
        "known failures|known defects|open issues|open issue|open bugs|open problems|"
        "current issues|current issue|current problems|active issues|active bugs|"
        "outstanding issues|remaining issues|remaining bugs|remaining problems|pending issues|"
        "unresolved|whats broken|what is broken|still broken|whats not working|"
        "what is not working|what doesnt work|what does not work|issues to fix|bugs to fix|"
        "known defect|known errors|currently broken|currently failing|failing tests|"
        "issues to address|issues to resolve|issues remaining|current bugs|current bug|"
        "current problem|critical issues|active issue|not resolved|not yet resolved",
        "questions": "open questions|open question|known limitations|known gaps|known risks|"
        "known risk|open risks|pending decisions|open decisions|decisions needed|"
        "outstanding questions|technical debt|tech debt|known limitation|unresolved questions",
        "doing": "in progress|working on|in flight|work in progress|currently doing|active work|"
        "active task|active tasks|current task|current tasks|current work|under way|underway|"
        "in development|partially done|partially complete|partially completed|"
        "partially implemented|partly done|partly completed|half done|half completed|half finished",
        "done": "completed|what works|whats working|what is working|whats done|what is done|"
        "what was done|what we did|what i did|what was built|whats built|what has been done|"
        "whats been done|work done|accomplished|accomplishments|achievements|shipped|resolved|"
        "issues fixed|bugs fixed|fixed issues|fixed bugs|bug fixes|problems solved|done so far|"
        "recent changes|what changed|changes made|completed steps|steps completed|finished steps|"
        "completed next steps|completed todo|completed todos|completed action items|"
        "completed follow ups|completed priorities|completed plan|completed backlog|"
        "completed roadmap",
        "state": "right now|current goal|current goals|current objective|"
        "current state|current status|current focus|current work focus|"
        "current verified state|project status|overall status|where we are|where things stand|"
        "where we left off|status summary|at a glance|current position",
        "log": "session log|session history|work log|progress log|change log|changelog|"
        "activity log|development log|dev log|update log|previous sessions|session notes|"
        "revision history",
        "aside": "template|yyyy|workflow guidelines|next session startup|"
        "next session start checklist|"
        "next session reading|session startup|session start checklist|startup checklist|"
        "startup routine|startup path|reading order|read first|how to use this|how to update|"
        "acceptance criteria|definition of done|done criteria|success criteria|exit criteria|"
        "out of scope|non goals|issues encountered|problems encountered|"
        "blockers encountered|errors encountered|lessons learned|archive|archived|superseded|"
        "obsolete|table of contents|previous next steps|old next steps|end of session checklist|"
        "session end checklist|next session checklist|"
        "entry format|testing checklist|test checklist|"
        "verification checklist|review checklist|done when|"
        "wont do|will not do|wont fix|wontfix|not in scope|not planned|resolved questions|"
        "resolved open questions",
        "other": "current sprint|next js|nextjs|next auth|non blocking|non blocker|non blockers|"
        "not a blocker|ad blocker|todo app|none of|state management|state machine|"
        "todos os|todos los|todo o|todo el|todo lo",
        "milestones": "next milestones|next phases|upcoming milestones",
        "shelved": "on hold",
    },
    opening={
        "resume": "next",
        "remaining": "remaining|pending|outstanding|planned|still to",
        "blockers": "blocked|waiting on|waiting for",
        "shelved": "deferred to|deferred until|deferred for|deferred from|postponed|parked|shelved",
    },
    alone={
        "next": "next|first action|first step|first task|coming next|first thing|first up",
        "resume": "start here|priorities|current priorities|current priority|tomorrow|"
        "continue with|continue here",
        "remaining": "remaining|pending|to do|to dos|outstanding|incomplete|follow up|follow ups|"
        "followup|followups|task queue|work queue|queued|missing|planned|open|needs work|"
        "to finish",
        "plan": "plan|the plan|steps|implementation steps|recommendations|recommendation",
        "later": "later|future|ideas|roadmap|optional|enhancements|going forward",
        "blockers": "blocked|blocking|stuck|stuck on|waiting on|waiting for|obstacles",
        "issues": "issues|bugs|problems|broken|not working|defects",
        "questions": "risks|questions|concerns|unknowns|risk|limitations|current challenges",
        "doing": "doing|wip|ongoing|now|active",
        "done": "done|complete|finished|implemented|delivered|fixed|solved|closed|fixes|changes|"
        "built|steps done",
        "state": "state|status|snapshot|current|current phase|current stage|current milestone|"
        "situation|health",
        "log": "log|history|sessions|journal|updates|timeline",
        "avoid": "do not|dont|avoid|pitfalls|ruled out|do not do|do not touch",
        "aside": "decisions|decisions made|contributing|"
        "legend|example|examples|format|contents|rules|conventions|usage|status legend",
        "filler": "the|a|an|of|for|to|in|on|at|by|from|with|and|or|this|that|these|my|our|we|is|"
        "are|was|were|has|have|been|so far|yet|still|currently|right now|for now|at this time|"
        "at the moment|at present|today|recent|recently|latest|last|new|key|main|major|minor|top|"
        "all|other|overall|project|session|work|task|tasks|item|items|step|feature|features|list|"
        "notes|summary|order|ordered|priority|prioritized|prioritised|high|highest|medium|low|"
        "lower|critical|urgent|important|immediate|immediately|short term|near term|medium term|"
        "mid term|recommended|suggested|proposed|possible|potential|likely|exact|concrete|"
        "specific|best|known|identified|reported|found|technical|development|implementation|"
        "actions|milestones|week|sprint|time|p|tier|must|should|required|needed|hard|external|"
        "user|agent",
        "nothing": "none|all stories complete|all stories completed|all phases complete|"
        "all phases completed|all features implemented|all features completed|all work complete|"
        "all features passing|all features are passing|no pending features|"
        "all items complete|nothing to do|nothing planned|n a|nil|tbd|all done|all complete|"
        "all completed|all tasks complete|all tasks completed|all tasks are complete|"
        "all tasks done|all features complete|project complete|project is complete|"
        "nothing is left|nothing left|nothing blocking|nothing in progress|no blockers|"
        "no known issues|no known blockers|no known bugs|no open issues|no active blockers|"
        "no current blockers|no outstanding issues|not applicable|ready for new task|"
        "ready for a new task|ready for next task|ready for the next task|awaiting next task|"
        "awaiting new task|awaiting instructions|awaiting further instructions",
        "no": "no|nothing|empty|zero|na",
        "shelved": "deferred|postponed|parked|shelved|paused|not now|on ice",
    },
    statuses={
        "done": "done|complete|completed|finished|shipped|merged|fixed|resolved|closed|"
        "implemented|delivered|passed|pass|passing|verified|released|deployed|solved|ok",
        "doing": "in progress|wip|doing|ongoing|active|started|underway|partial|partially|"
        "in review|in development",
        "blocked": "blocked|stuck|waiting|on hold",
        "todo": "todo|to do|not started|not yet|not done|not implemented|not complete|pending|"
        "planned|open|next|up next|queued|upcoming|backlog|ready|incomplete|unstarted",
        "dropped": "dropped|cancelled|canceled|skipped|wont do|wont fix|wontfix|abandoned|"
        "deferred|obsolete|superseded|removed|n a|postponed|parked|shelved|out of scope",
    },
    verdicts={
        "passed": "pass|passes|passed|passing|green|clean|ok",
        "failed": "fail|fails|failed|failing|failure|failures|error|errors|broken|red|"
        "timed out|while it ran",
    },
    columns={
        "task": "task|tasks|item|feature|step|action|issue|bug|problem|blocker|risk|question|"
        "title|name|what|work|deliverable|story|goal|description|milestone|component|module|"
        "scope|phase",
        "status": "status|state|progress|done|complete|completed|completion",
    },
    fields={
        "commit": "commit|head|git commit|head commit|commit hash",
        "tests": "test|tests|test suite|unit tests|unit test|unit|testing|pytest|jest|vitest|"
        "specs|rspec",
        "lint": "lint|linter|linting|ruff|eslint|clippy|flake8",
        "types": "types|type check|type checks|typecheck|typechecks|type checking|typing|mypy|"
        "pyright|tsc",
        "build": "build|compile|compilation",
        "date": "date|when|timestamp",
        "filler": "status|state|result|results|latest|last|current|run|check|most recent",
        "stage": "phase|phases|milestone|stage|sprint|week|weeks|day|days|epic|track|wave|tier|"
        "release",
        "goal": "goal|objective|task|action|focus|feature|step",
        "detail": "problem|issue|symptom|symptoms|cause|root cause|impact|file|files|location|"
        "fix|solution|workaround|description|why|what|how|priority|severity|effort|estimate|"
        "error|note|notes",
    },
    entry="session|iteration|day|entry|update|round|run|loop|cycle|checkpoint",
    newest_first="newest first|newest entry first|newest entries first|most recent first|"
    "latest first|reverse chronological|newest … top|latest … top|most recent … top|"
    "new … at the top|add … at the top|append … at the top|entries … top|entry … top",
    leads="the next step is to |the next step is |next step is to |next step is |"
    "the next task is to |the next task is |next task is |the next steps are to |"
    "the next steps are |next up is |up next is |next is |the immediate next step is to |"
    "the next action is to |next, we need to |next we need to |next, i will |next i will |"
    "next, we will |next we will |the next session should |next session should |"
    "the next agent should |what remains is to |what remains is ",
    phrases=Phrases(
        statuses="Done|In progress|Blocked|Not started",
        fields="Latest commit|Tests|Lint|Types|Build",
        fixed="Fixed",
        passing="passing",
        failing="failing",
        counted="{count} passing",
        check_fails="Check `{name}` fails",
    ),
    usual_titles={
        "state": "current state|current status|state|status",
        "done": "completed|done",
        "doing": "in progress|doing",
        "blockers": "known issues|blockers|blocked",
        "next": "next steps|next step|next|up next|next up",
    },
    cues={
        "subject": "project|session|list|summary|order|week|sprint|time|user|agent|development|"
        "implementation|tier",
        "focus": "focus|right now|current goal|current goals|current objective|current objectives",
        "ready": "ready for phase|ready to plan|ready to start|ready to begin|"
        "ready to execute|ready for milestone|ready for sprint",
        "unfixed": "not yet fixed|not fixed yet|still unfixed|remains unfixed|still broken",
        "set aside": "out of scope|not in scope|non goals|wont do|will not do|wont fix|"
        "not planned|cancelled|dropped|archive|template|legend|entry format",
        "past": "historical|superseded|obsolete|outdated|archived",
    },
    decision_labels={
        "title": "Title|Topic|Subject|Name|Decision title",
        "decision": "Decision|Decided|Choice|Chosen|Chose|Chosen option|Decision made|What|"
        "The decision|Decision outcome|Final decision|Resolution|What we decided|Ruling|Answer|"
        "Solution|Selected|We chose|What was decided|Decision taken|Verdict|Chosen approach",
        "why": "Reason|Why|Reasons|Rationale|Reasoning|Justification|Because|"
        "Motivation|Decision drivers|Basis",
        "context": "Context|Background|Problem|Problem statement|Question|Issue|Situation|Trigger",
        "rejected": "Rejected|Rejected alternative|Rejected alternatives|Alternatives|"
        "Alternative|Alternatives considered|Alternative considered|Considered alternatives|"
        "Why not|Alternatives rejected|Alternative rejected|Rejected options|Options rejected|"
        "Instead of|Other options|Ruled out|Discarded|Not chosen|Considered|Also considered|"
        "Over|What was rejected|What we rejected|Rules out|Rule out|Ruling out|Excludes|"
        "Not doing|Avoid",
        "options": "Options|Options considered|Considered options|Options evaluated|Candidates",
        "constraints": "Constraint|Constraints|Rule|Rules|Invariant|Invariants|Guardrails|"
        "How to apply",
        "consequences": "Consequences|Consequence|Implications|Implication|Trade-offs|Trade-off|"
        "Tradeoffs|Tradeoff|Impact|Limitations|Cost",
        "status": "Status|State",
        "date": "Date|When|Decided on|Decision date|Date decided|Timestamp|Created|Recorded",
        "id": "ID|No|Number|ADR|DEC|Ref|Decision ID",
        "successor": "Superseded by|Replaced by",
        "detail": "Implementation|Implementation details|Details|Notes|Note|Related|"
        "Evidence|Deciders|Decided by|Decision maker|Decision makers|Author|Owner|Supersedes|"
        "Pros|Cons|Outcome|Result|Scope|Files|Risks|Follow-up|Verification|Source|Revisit|"
        "Positive|Negative|Summary|Description|Benefits|Last updated|Updated",
        "log": "Decisions|Decision log|Log|Decision records|Design decisions|"
        "Key decisions|Architecture decisions|Architectural decisions|Technical decisions|"
        "Decisions made|Architecture decision records|Entries|Records|Session|Sprint|Phase|"
        "Milestone",
        "aside": "Open questions|Questions|Open issues|Open items|Open decisions|"
        "Undecided|Pending decisions|Decisions pending|Future decisions|Decisions to make|"
        "To be decided|Table of contents|Contents|References|See also|Links|Changelog|"
        "Change log|Glossary|Revision history|Next steps|TODO|Backlog|Purpose|About|Overview|"
        "Introduction|Legend|How to use|How to add|How to record|How to read|Usage|Conventions|"
        "Guidelines|Appendix|Related documents|Future considerations|Future work|Status legend|"
        "When to add|Adding a decision|Adding new decisions|Instructions|Maintenance|"
        "Decision criteria|Navigation|Role of this document|Purpose of this document|"
        "Decision governance|Governance of decisions|Amendment rules|"
        "Log of updates made|Related links|Deferred decisions|Outstanding future work|"
        "Lessons learned|Known gotchas|Known issues|Known limitations|Quick reference|"
        "Decision index|Index|Next actions|Action items|Future improvements|Future enhancements|"
        "Future ideas|Future options|Numbering",
        "template": "Template|Format|Decision template|Entry template|ADR template|"
        "Entry format|Decision format|Example|Example entry|Template for new decisions|"
        "Log format|Template for future decisions|Template for new entries|"
        "Decision record template",
    },
    decision_statuses={
        "accepted": "Accepted|Active|Approved|Adopted|Decided|Implemented|Final|Done|Locked|"
        "Confirmed|Resolved|Current|Chosen|Selected|Shipped|Complete|Completed|In force|"
        "In effect|In use|Valid|Live|Agreed|Applied|Built|Enforced|Settled|Ratified|Amended|"
        "Revised|In progress|Standing|Stable|Effective|Verified|Ongoing|Finalized|Deployed|"
        "Merged|Closed",
        "proposed": "Proposed|Draft|Pending|Open|Under review|Under discussion|Undecided|"
        "Deferred|TBD|Not decided|Unapproved|On hold|Postponed|In review|Awaiting approval|"
        "Pending approval|Needs approval|To be approved",
        "superseded": "Superseded by|Superseded|Superceded|Replaced by|Overridden by",
        "rejected": "Rejected|Declined|Not adopted|Not accepted|Wont do|Denied|Dropped|Disapproved",
        "deprecated": "Deprecated|Withdrawn|Obsolete|Retired|Reverted|Reversed|Abandoned|"
        "Revoked|Cancelled|Retracted|Inactive",
        "partly": "Partly|Partially|In part|Partial",
        "not": "Not|Never|No longer|Non|Awaiting|Until|Without|If|Once|Needs",
    },
)
