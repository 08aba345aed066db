// Passes OpenCode's events to `journal hook opencode`, and its answers to the model.
import { execFile } from "node:child_process"

const FOR_USER = false
const TOOLS = ["bash", "edit", "write", "multiedit", "patch", "apply_patch"]

export const SessionJournal = async ({ directory }) => {
  const conversations = new Map()
  const parents = new Map()
  let queue = Promise.resolve()

  const topOf = (id) => (parents.has(id) ? topOf(parents.get(id)) : id)

  // Whatever goes wrong, as where `journal` is not installed, the answer is empty.
  const run = (payload) =>
    new Promise((resolve) => {
      const words = ["hook", "opencode", ...(FOR_USER ? ["--user"] : [])]
      const hook = execFile("journal", words, { timeout: 15000 }, (_, answer) => resolve(answer))
      hook.stdin.on("error", () => {})
      hook.stdin.end(JSON.stringify(payload))
    })
      .then((answer) => JSON.parse(answer).hookSpecificOutput.additionalContext)
      .catch(() => "")

  // OpenCode does not wait for its `event` hook, so the order is kept here.
  const send = (id, name, fields = {}) => {
    const payload = {
      hook_event_name: name,
      session_id: topOf(id),
      agent_id: parents.has(id) ? id : undefined,
      cwd: directory,
      context: conversations.get(id)?.context,
      ...fields,
    }
    return (queue = queue.then(() => run(payload)))
  }

  const onEvent = async ({ type, properties }) => {
    const { sessionID: id, info, error, permission } = properties ?? {}
    if (type === "session.created" && info.parentID) parents.set(info.id, info.parentID)
    if (type === "permission.asked") await send(id, type, { tool_name: permission })
    const conversation = conversations.get(id)
    if (!conversation) return
    if (type === "message.updated" && info.tokens?.total) conversation.context.used = info.tokens.total
    if (type === "session.idle" || type === "session.error") await send(id, type, { error })
    if (type === "session.compacted") conversation.brief = send(id, "SessionStart", { source: "compact" })
  }

  return {
    config: async (config) => {
      if (FOR_USER) return
      // Without a timeout, OpenCode gives up on a call after 60 s, and a check may take longer.
      const journal = { type: "local", command: ["journal", "mcp"], timeout: 900000 }
      config.mcp = { journal, ...config.mcp }
    },
    event: ({ event }) => onEvent(event),
    "chat.message": async ({ sessionID: id }) => {
      if (parents.has(id)) return
      if (!conversations.has(id)) conversations.set(id, { brief: send(id, "SessionStart"), context: {} })
      const news = await send(id, "chat.message")
      if (news) conversations.get(id).news = news
    },
    "experimental.chat.system.transform": async ({ sessionID: id, model }, { system }) => {
      const conversation = conversations.get(id)
      if (!conversation) return
      conversation.context.size = model?.limit?.context
      system.push(...[await conversation.brief, conversation.news].filter(Boolean))
    },
    "experimental.text.complete": async ({ sessionID: id }, { text }) => {
      if (conversations.has(id)) await send(id, "text.complete", { text })
    },
    "shell.env": async ({ sessionID: id }, { env }) => {
      if (id) env.JOURNAL_OPENCODE_SESSION = topOf(id)
    },
    "tool.execute.after": async ({ sessionID: id, tool, args }, result) => {
      if (!TOOLS.includes(tool)) return
      const fields = { tool_name: tool, tool_input: args, exit_code: result.metadata?.exit }
      const news = await send(id, "tool.execute.after", { ...fields, output: result.output })
      if (news) result.output += `\n\n${news}`
    },
    dispose: async () => {
      for (const id of conversations.keys()) await send(id, "SessionEnd")
    },
  }
}
