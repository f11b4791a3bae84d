// OpenCode 1 calls this, and then the hooks that it returns.
const server = async ({ client, directory }) => {
  const recall = connect(directory, async (id) => {
    const query = { scope: "project", limit: 100_000 }
    if (!id) return (await client.session.list({ query })).data
    const info = (await client.session.get({ path: { id } })).data
    return { info, messages: (await client.session.messages({ path: { id } })).data }
  })
  if (!recall) return {}
  const { call, environment, guard } = recall
  const undos = new Map()

  // By the id of a prompt or of a tool's part. They are added to each request, and never stored.
  const reminders = new Map()
  const askAboutResult = ({ id, sessionID, tool, state }) => {
    const failed = state.status === "error" || Boolean(state.metadata?.exit)
    const isCommand = state.status === "completed" && tool === "bash"
    if (reminders.has(id) || !(failed || isCommand)) return
    const output = state.error ?? state.output
    reminders.set(id, call("result", sessionID, { tool, input: state.input, output, failed }))
  }
  const addReminders = async ({ info, parts }) => {
    for (const [at, part] of parts.entries()) {
      const { text } = (await reminders.get(part.id)) ?? {}
      if (!text) continue
      const field = part.state.status === "error" ? "error" : "output"
      parts[at] = { ...part, state: { ...part.state, [field]: `${part.state[field]}\n\n${text}` } }
    }
    const { text } = (await reminders.get(info.id)) ?? {}
    const place = { id: `${info.id}-recall`, sessionID: info.sessionID, messageID: info.id }
    if (text) parts.push({ ...place, type: "text", text, synthetic: true })
  }

  const hooks = {
    config: async (config) => {
      const { server, commands } = await call("config", "")
      if (!server) return
      config.mcp = { recall: { type: "local", command: server, environment }, ...config.mcp }
      config.command = { ...commands, ...config.command }
      config.instructions = (config.instructions ?? []).filter((it) => it !== INSTALLED.fallback)
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      const prompt = typed.map((part) => part.text).join("\n")
      reminders.set(message.id, await call("prompt", sessionID, { prompt }))
    },
    // Unlike "tool.execute.after", this also sees the tools that threw.
    "experimental.chat.messages.transform": async (_, { messages }) => {
      const latest = messages.at(-1)?.parts ?? []
      latest.filter((part) => part.type === "tool").forEach(askAboutResult)
      for (const message of messages) await addReminders(message)
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!sessionID || system[0]?.startsWith("You are a title generator")) return
      const { text, notice } = await recall.context(sessionID)
      // A second entry would be a second system message, which strict servers refuse.
      if (text) system[0] = system.length ? `${system[0]}\n\n${text}` : text
      const toast = { body: { message: notice, variant: "info" } }
      if (notice) client.tui.showToast(toast).catch(() => {})
    },
    "experimental.session.compacting": async ({ sessionID }, { context }) => {
      const text = await recall.compacting(sessionID)
      if (text) context.push(text)
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!tool.startsWith("recall_recall")) return
      args.current_session = (await call("searching", sessionID)).session
    },
    "command.execute.before": async ({ command, sessionID, arguments: typed }, { parts }) => {
      if (!command.startsWith("recall-")) return
      const { text } = await call("command", sessionID, { command, arguments: typed })
      if (text) parts.splice(0, parts.length, { type: "text", text })
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.idle") {
        await recall.endTurn(properties.sessionID)
      } else if (type === "session.compacted") {
        await call("compacted", properties.sessionID)
      } else if (type === "session.updated") {
        const { id, revert } = properties.info
        if (undos.get(id) === revert?.messageID) return
        undos.set(id, revert?.messageID)
        await call("idle", id)
      }
    },
    dispose: recall.close,
  }
  return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, guard(hook)]))
}
