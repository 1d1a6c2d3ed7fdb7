export const TEAM = {
  team: ["Team", "Команда"],
  "team.people": ["Signed in", "Кто вошёл"],
  "team.hint": [
    "`giga service start --listen` opens this service to a team. An operator can run any command on this machine.",
    "`giga service start --listen` открывает службу команде. Оператор может выполнить на этой машине любую команду.",
  ],
  "team.none": ["Nobody from a team is signed in.", "Никто из команды не вошёл."],
  "team.revoke": ["Sign out", "Завершить сеанс"],
  "team.leave": ["Sign out {name}", "Выйти: {name}"],
  "team.viewing": [
    "{name} is a viewer here, and can change nothing.",
    "{name}: только просмотр, изменения недоступны.",
  ],
  "role.operator": ["Operator", "Оператор"],
  "role.viewer": ["Viewer", "Наблюдатель"],
  worker: ["Worker", "Исполнитель"],
  workers: ["Workers", "Исполнители"],
  "workers.hint": [
    "Other machines that do runs, with their own agents and logins.",
    "Другие машины, которые выполняют запуски со своими агентами и учётными записями.",
  ],
  "temporal.hint": [
    "It hands runs to the workers, and is given only ids.",
    "Раздаёт запуски исполнителям и получает только идентификаторы.",
  ],
  "setting.cluster.temporal": ["Address", "Адрес"],
  "setting.cluster.namespace": ["Namespace", "Пространство имён"],
  "setting.cluster.tls": ["Use TLS", "Использовать TLS"],
  "setting.cluster.heartbeat_seconds": [
    "Seconds that a worker may be silent",
    "Сколько секунд исполнитель может молчать",
  ],
  "workers.none": ["No worker has been admitted.", "Исполнителей пока нет."],
  "worker.add": ["Admit a worker", "Добавить исполнителя"],
  "worker.token": [
    "Its token is shown only now. On that machine, export it as `GIGALOOM_WORKER_TOKEN` and run `giga worker`.",
    "Токен показан только сейчас. Задайте его на той машине в `GIGALOOM_WORKER_TOKEN` и запустите `giga worker`.",
  ],
  "worker.revoke": ["Revoke", "Отозвать"],
  "worker.revoke.warning": [
    "Its token stops working, and its runs are interrupted.",
    "Токен перестанет действовать, а запуски будут прерваны.",
  ],
  "worker.load": ["{busy} of {slots} busy", "занято {busy} из {slots}"],
  "worker.offline": ["Offline", "Не на связи"],
  "worker.here": ["This machine", "Эта машина"],
  "worker.where": ["Where it runs", "Где выполнять"],
  "error.temporal_unavailable": ["Temporal is not available", "Temporal недоступен"],
  "team.revoke.warning": [
    "This person is signed out in every browser.",
    "Этот человек выйдет из системы во всех браузерах.",
  ],
  "setting.cluster.send_local_files": [
    "Send workers the files that .worktreeinclude names",
    "Отправлять исполнителям файлы из .worktreeinclude",
  ],
} as const;
