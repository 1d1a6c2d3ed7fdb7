import { delimiter, isAbsolute } from "node:path";
import type { Environment } from "../../../core/environment.ts";
import { holdsSecret, namesSecret, withoutSignIns } from "./credentials.ts";

const names = (text: string): string[] => text.trim().split(/\s+/);

/** Each names an installation, libraries or certificates, which are then shown. */
const NAMING_FILES = names(`
  NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR NIX_SSL_CERT_FILE REQUESTS_CA_BUNDLE CURL_CA_BUNDLE PIP_CERT
  GIT_SSL_CAINFO CARGO_HTTP_CAINFO AWS_CA_BUNDLE npm_config_cafile
  NODE_PATH NVM_DIR FNM_DIR VOLTA_HOME ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR
  PYTHONPATH PYTHONHOME PYENV_ROOT PIP_FIND_LINKS PIP_CONSTRAINT CONDA_PREFIX
  RUSTUP_HOME GOROOT JAVA_HOME MAVEN_HOME M2_HOME GRADLE_HOME CLASSPATH ANDROID_HOME ANDROID_SDK_ROOT DOTNET_ROOT
  GEM_HOME GEM_PATH RUBYLIB RBENV_ROOT PERL5LIB
  LD_LIBRARY_PATH DYLD_LIBRARY_PATH LIBRARY_PATH CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH PKG_CONFIG_PATH
  CMAKE_PREFIX_PATH CMAKE_TOOLCHAIN_FILE VCPKG_ROOT CUDA_HOME SDKROOT TERMINFO LOCALE_ARCHIVE
`);

/** A name may end in `*`. The proxy is not among them, since the sandbox has one of its own. */
const HARMLESS = [
  ...NAMING_FILES,
  ...names(`
    PATH USER LOGNAME SHELL TZ LANG LANGUAGE LC_* TERM COLORTERM NO_COLOR FORCE_COLOR CLICOLOR* CI SOURCE_DATE_EPOCH
    PORT GIGALOOM_* GIT_AUTHOR_* GIT_COMMITTER_* GIT_CONFIG_NOSYSTEM GIT_LFS_SKIP_SMUDGE HUSKY LEFTHOOK* SKIP
    NODE_* NVM_* FNM_* COREPACK_* npm_config_* NPM_CONFIG_* pnpm_config_* YARN_* BUN_CONFIG_* DENO_* ASDF_* MISE_*
    PYTHON* PYENV_* PIP_* UV_* POETRY_* PDM_* PYTEST_* CONDA_* VIRTUAL_ENV
    CARGO_* RUST* CGO_* GO111MODULE GOARCH GOEXPERIMENT GOFLAGS GOINSECURE GOMAXPROCS GONOPROXY GONOSUMDB GOOS
    GOPRIVATE GOPROXY GOSUMDB GOTOOLCHAIN GOWORK
    JAVA_* JDK_JAVA_OPTIONS MAVEN_OPTS MAVEN_ARGS GRADLE_OPTS DOTNET_* RBENV_* RUBYOPT BUNDLE_GEMFILE BUNDLE_MIRROR__*
    CC CXX AR LD FC CFLAGS CXXFLAGS CPPFLAGS LDFLAGS MAKEFLAGS CMAKE_* PKG_CONFIG* NIX_* HOMEBREW_PREFIX DEVELOPER_DIR
    MACOSX_DEPLOYMENT_TARGET OMP_* OPENBLAS_*
  `),
];

/** These lead to the user's own settings, caches and daemons. Inside, a tool uses those of the private home. */
const LEADS_OUTSIDE =
  /(USERCONFIG|GLOBALCONFIG|CONFIG_FILE|CACHE|CACHE_DIR|CACHE_FOLDER|STORE_DIR|SOCK|SOCKET)$|^CARGO_HOME$/i;

const isAmong = (patterns: readonly string[], name: string): boolean =>
  patterns.some((pattern) => (pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern));

interface Allowance {
  /** Passed as they are: the agent's own key, and what the user has named. */
  named: readonly string[];
  /** The agent's own settings. */
  settings?: readonly string[] | undefined;
}

/** The caller's variables that get into the sandbox. */
export function passedVariables(env: Environment, { named, settings = [] }: Allowance): Environment {
  const passed: Environment = {};
  for (const [name, value] of Object.entries(env)) {
    const isKnown = isAmong(settings, name) || (isAmong(HARMLESS, name) && !LEADS_OUTSIDE.test(name));
    if (isAmong(named, name)) passed[name] = value;
    else if (isKnown && !namesSecret(name) && !holdsSecret(value)) passed[name] = withoutSignIns(value);
  }
  return passed;
}

export function filesNamedIn(env: Environment): string[] {
  return NAMING_FILES.flatMap((name) => env[name]?.split(delimiter) ?? []).filter(isAbsolute);
}
