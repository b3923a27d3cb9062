// A home in which each agent is logged in to the mock model, and otherwise has default settings.
import { write } from '../../test/projects/repository';

const KEY = 'dummy-key-for-the-mock-model';

/** Writes the agents' settings, and returns the variables that go with them. */
export function pointAgentsAt(url: string, home: string): Record<string, string> {
  write(home, {
    '.claude.json': JSON.stringify({
      hasCompletedOnboarding: true,
      hasSeenAutoDefaultNudge: true,
      theme: 'dark',
      customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
    }),
    // The default mode asks Anthropic's servers what is safe.
    '.claude/settings.json': JSON.stringify({ permissions: { defaultMode: 'manual' } }),
    '.codex/config.toml': [
      'model_provider = "mock"',
      'check_for_update_on_startup = false',
      `model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }`,
      'analytics.enabled = false',
      'feedback.enabled = false',
      'features.daemon_updates = false',
      '',
    ].join('\n'),
    '.gemini/settings.json': JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      model: { name: 'gemini-2.5-pro' },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    }),
    '.config/opencode/opencode.json': JSON.stringify({
      autoupdate: false,
      share: 'disabled',
      model: 'mock/m',
      enabled_providers: ['mock'],
      provider: {
        mock: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: KEY },
          models: { m: { name: 'Mock' } },
        },
      },
    }),
    // OpenCode tries to install a package before it loads a plugin.
    '.npmrc': 'fetch-retries=0\noffline=true\n',
    '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n',
  });
  return {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    MOCK_KEY: KEY,
    GEMINI_API_KEY: KEY,
    GOOGLE_GEMINI_BASE_URL: url,
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  };
}
