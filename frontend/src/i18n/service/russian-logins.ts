import type { Catalog } from "./sentences.ts";

export const LOGINS: Catalog = {
  "The agent's login ran out during the turn. It has been renewed, and the agent goes on.":
    "Срок входа агента истёк во время хода. Вход обновлён, и агент продолжает работу.",
  "{} uses the AWS profile {}, which has no key in its files. No other AWS sign-in works in the sandbox.":
    "{} использует профиль AWS {}, в файлах которого нет ключа. Другие способы входа в AWS в песочнице не работают.",
  "Export AWS_BEARER_TOKEN_BEDROCK, or unset AWS_PROFILE and export what `aws configure export-credentials --format env --profile {}` prints.":
    "Задайте AWS_BEARER_TOKEN_BEDROCK или уберите AWS_PROFILE и задайте переменные, которые выводит `aws configure export-credentials --format env --profile {}`.",
  "{} uses Google Cloud, and {} holds no login or key. No other Google Cloud sign-in works in the sandbox.":
    "{} использует Google Cloud, но в {} нет ни данных входа, ни ключа. Другие способы входа в Google Cloud в песочнице не работают.",
  "Run `gcloud auth application-default login`, or name a key file in GOOGLE_APPLICATION_CREDENTIALS.":
    "Выполните `gcloud auth application-default login` или укажите файл ключа в GOOGLE_APPLICATION_CREDENTIALS.",
  "Claude Code uses Foundry without a key, and the Azure CLI's sign-in does not work in the sandbox.":
    "Claude Code использует Foundry без ключа, а вход через Azure CLI в песочнице не работает.",
  "Export ANTHROPIC_FOUNDRY_API_KEY, or AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET.":
    "Задайте ANTHROPIC_FOUNDRY_API_KEY либо AZURE_TENANT_ID, AZURE_CLIENT_ID и AZURE_CLIENT_SECRET.",
  "Gemini CLI has no key or login outside the desktop keyring, which the sandbox cannot reach.":
    "У Gemini CLI нет ключа или данных входа вне системной связки ключей, а песочнице она недоступна.",
  "Export GEMINI_API_KEY, or put it in ~/.gemini/.env.": "Задайте GEMINI_API_KEY или запишите его в ~/.gemini/.env.",
  "Gemini CLI signs in as this machine, which does not work in the sandbox.":
    "Gemini CLI входит от имени этой машины, а в песочнице это не работает.",
  "Run `gemini`, and choose another way to sign in with /auth.":
    "Запустите `gemini` и выберите другой способ входа командой /auth.",
};
