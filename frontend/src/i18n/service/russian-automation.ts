import type { Catalog } from "./sentences.ts";

export const AUTOMATION: Catalog = {
  "There is no {} named {}.": "Не найдено: {~} {}.",
  "Write .giga/{}/{}.yaml, or choose from: {}.": "Создайте .giga/{}/{}.yaml или выберите из списка: {}.",
  "{} runs commands or widens permissions, and is not trusted as it is now.":
    "{} запускает команды или расширяет разрешения, и в нынешнем виде вы ему ещё не доверяете.",
  "{} already exists, or is behind a link.": "{} уже существует или находится за ссылкой.",
  "Choose another --name.": "Выберите другое название.",
  "It was canceled.": "Отменено.",
  "Its finished steps are kept, and `resume` goes on from there.":
    "Завершённые шаги сохранены, работу можно возобновить.",
  "The service restarted, and the variables that this was started with are never stored.":
    "Служба перезапустилась, а переменные, с которыми всё начиналось, не сохраняются.",
  "Its finished steps are kept. `resume` goes on with this terminal's environment.":
    "Завершённые шаги сохранены, работу можно возобновить.",
  "It was taken off {}.": "Её убрали из ветки {}.",
  "The branch {}, which the tasks build on, no longer exists.": "Ветки {}, на которой строятся задачи, больше нет.",
  "The record of {} cannot be read at {}.": "Запись о {} не читается в месте {}.",
  "Its sessions are kept. Start it again, or restore a backup.":
    "Сессии сохранены. Запустите заново или восстановите резервную копию.",
  "{} has no input {}.": "У {} нет параметра {}.",
  "{} needs the input {}.": "Для {} нужен параметр {}.",
  "Pass --input NAME=VALUE. Its inputs are: {}.": "Передайте --input ИМЯ=ЗНАЧЕНИЕ. Параметры: {}.",
  "This needs a git repository with a commit.": "Нужен репозиторий git хотя бы с одним коммитом.",
  "No command is known that runs this project's tests.": "Не задана команда запуска тестов.",
  "There is already an eval named {}.": "Оценка с названием {} уже есть.",
  "That is {} runs, and the limit is {}.": "Получается запусков: {}, а предел — {}.",
  "Use fewer cases, agents or repetitions.": "Уменьшите число задач, агентов или повторов.",
  "{} is not the id of any {}.": "{} — не {~}.",
  "See `giga {} history`.": "См. `giga {} history`.",
  "{} has not ended.": "{} ещё не завершено.",
  "`giga {} wait` waits for it.": "Дождаться можно командой `giga {} wait`.",
  "{} does not name one workflow, arena or evaluation.": "{} не указывает однозначно на процесс, арену или оценку.",
  "Wait and `giga retry`, or let another agent go on: `giga handoff --agent ID`. --on-limit does either for you.":
    "Повторите после сброса лимита или передайте сессию другому агенту.",
  "An agent proposed it.": "Её предложил агент.",
  "It waits at a usage limit, and goes on by itself at {}.": "Ждёт сброса лимита и продолжится сама в {}.",
  "It changed existing tests: {}.": "Изменены существующие тесты: {}.",
  "It changed what a check does: {}.": "Изменено поведение проверки: {}.",
  "It was refused {}.": "Отказано в доступе: {}.",
  "A check failed, and passed when it was run again.": "Проверка не прошла, но прошла при повторе.",
  "Its earlier version is still on {}.": "Прежняя версия всё ещё в ветке {}.",
  'No tasks yet. Add one with `giga task add "…"`.': 'Задач пока нет. Добавьте задачу: `giga task add "…"`.',
  "Chose {}: it passed {} of {} in this project's arenas and evaluations, the best of the agents that are ready.":
    "Выбран {}: в аренах и оценках проекта он прошёл {} из {} — лучше всех готовых агентов.",
  "This project has no arena or evaluation that a ready agent passed, so the default agent was used.":
    "Ни один готовый агент ещё не проходил арен и оценок в этом проекте, поэтому взят агент по умолчанию.",
  "No candidate passed, so there is no winner.": "Никто не прошёл проверки, поэтому победителя нет.",
  "{} does not name one candidate.": "{} не указывает однозначно на участника.",
  "Edit it where it really is.": "Измените файл там, где он на самом деле лежит.",
  "{} was changed elsewhere after you opened it.": "{} изменили в другом месте после того, как вы его открыли.",
  "Compare your text with the file as it is now.": "Сравните свой текст с нынешним файлом.",
  "{} does not contain {}.": "{} не содержит {}.",
  "{} does not match /{}/.": "{} не соответствует /{}/.",
  "No commit has tests that fail before it and pass after it.":
    "Нет коммита, тесты которого падают до него и проходят после.",
  "Look further back with --commits, or give another --check.": "Укажите другую команду тестов.",
  "Changes from this repository's own history.": "Изменения из истории этого репозитория.",
  "{} stopped after {} of {} trials, so it cannot be the baseline.":
    "{} остановлена после {} из {} попыток, поэтому не может быть эталоном.",
  "The schedule {} will never fire, because {} had already passed when it was first read.":
    "Расписание {} никогда не сработает: время {} уже прошло, когда файл впервые прочитали.",
  "The schedule {} missed a slot. {}": "Расписание {} пропустило запуск. {}",
  "{} `giga schedule run {}` makes up for it.": "{} Наверстать можно командой `giga schedule run {}`.",
  "The service was stopped, or the machine asleep, at that time.":
    "В это время служба была остановлена или машина спала.",
  "`giga service install` keeps the service running.": "`giga service install` оставит службу включённой.",
  "The one before was still going.": "Предыдущий запуск ещё шёл.",
  "{} is still going, as {}, so it was not started again.": "{} ещё выполняется как {}, поэтому повторно не запущено.",
  "Wait for it to end, or give the schedule `overlap: allow`.":
    "Дождитесь окончания или задайте в расписании `overlap: allow`.",
  "{} is only proposed.": "Задача {} пока только предложена.",
  "Nothing was accepted, because {} is not staged.": "Ничего не принято, потому что задача {} не готова к приёмке.",
  "Nothing was accepted, because the session of {} has changed since it was staged.":
    "Ничего не принято, потому что сессия задачи {} с тех пор изменилась.",
  "No task is staged.": "Готовых к приёмке задач нет.",
  "It comes after {}, which did not land.": "Она идёт после задачи {}, а та не влита.",
  "Accept {} first.": "Сначала примите {}.",
  "It did not land on {}. {}": "Не влито в {}. {}",
  "Take it back with `git revert {}`.": "Отменить можно командой `git revert {}`.",
  "{} is accepted, so it is on {} already.": "Задача {} принята, так что она уже в {}.",
  "{} has reached {} meanwhile.": "Тем временем {} уже попала в {}.",
  "Take it back with `git revert`.": "Отменить можно командой `git revert`.",
  "Nothing was added, because two tasks would be named {}.":
    "Ничего не добавлено, потому что две задачи назывались бы {}.",
  "Nothing was changed, because {} holds a key or token, and the backlog is stored.":
    "Ничего не изменено: в {} есть ключ или токен, а список задач сохраняется.",
  "Take it out, and name a variable that holds it instead.":
    "Уберите его и укажите имя переменной, в которой он хранится.",
  "Nothing was added, because that would be {} tasks, and a project can have {}.":
    "Ничего не добавлено: задач стало бы {}, а предел для проекта — {}.",
  "Add fewer of them.": "Добавьте меньше задач.",
  "Nothing was proposed, because {} proposals already wait for a person.":
    "Ничего не предложено: предложений, которые ждут человека, уже {}.",
  "has begun": "уже начата",
  "came from elsewhere": "пришла из другого источника",
  "Still in the backlog, although {} no longer asks for them: {}.":
    "Остались в списке задач, хотя в {} их больше нет: {}.",
  "The new text of {}, because the task of that name {}.": "Новый текст {}, потому что задача с таким названием {}.",
  "{} is running.": "{} выполняется.",
  "{} is accepted.": "Задача {} принята.",
  "Add a new task instead.": "Добавьте новую задачу.",
  "The agent of {} already has its prompt.": "Агент задачи {} уже получил запрос.",
  "{} is on the staging branch, so its place is settled.":
    "Задача {} уже в промежуточной ветке, и её место определено.",
  "Drop it first.": "Сначала снимите её.",
  "The backlog is already running, as {}.": "Задачи уже выполняются: {}.",
  "{} of {} failed or {} blocked: {}.": "Не удались или заблокированы {1} из {2}: {4}.",
  "Correct that item.": "Исправьте этот пункт.",
  "{} has no list of tasks{}.": "В {} нет списка задач{}.",
  "Write each task as `- [ ] what to do`, or use a file whose name ends in .yaml.":
    "Запишите каждую задачу как `- [ ] что сделать` или возьмите файл с расширением .yaml.",
  "{} (line {}).": "{} (строка {}).",
  "Nothing was changed, because {} comes after {}, and no task has that name.":
    "Ничего не изменено: {} идёт после {}, а задачи с таким названием нет.",
  "Correct the name. `giga task list` shows the backlog's own.":
    "Исправьте название. Задачи перечисляет `giga task list`.",
  "comes after itself": "идёт после самой себя",
  "come after each other in a circle": "идут друг за другом по кругу",
  "Nothing was changed, because {} {}.": "Ничего не изменено, потому что {} {}.",
  "Take one of those links out.": "Уберите одну из этих связей.",
  "{} also holds work of {}, which is not staged. {}": "В {} есть и работа задачи {}, а она не готова к приёмке. {}",
  "Let it finish, redo it or drop it first.": "Сначала дождитесь её, переделайте или снимите.",
  "Add a new task for what should change.": "Добавьте новую задачу с тем, что нужно изменить.",
  "{} is still under way.": "Задача {} ещё выполняется.",
  "{} is staged, and there is nothing to tell its agent.": "Задача {} готова к приёмке, и сказать её агенту нечего.",
  "{} is no proposal.": "{} — не предложение.",
  "This project has no tasks.": "В этом проекте нет задач.",
  "{} was not rebuilt, because that would lose {}, which did not come through the landing queue.":
    "Ветка {} не пересобрана: пропал бы коммит {}, который пришёл не через очередь слияния.",
  "Move that commit to another branch, and take it off {}.":
    "Перенесите этот коммит в другую ветку и уберите его из {}.",
  "{} could not be rebuilt. {}": "Не удалось пересобрать {}. {}",
  "It was taken out of the landing queue.": "Убрана из очереди слияния.",
  "{}`giga task redo {}` hands it back to its agent.": "{}Вернуть задачу агенту: `giga task redo {}`.",
  "It was staged, and no longer fits since {} was rebuilt. {}":
    "Задача была готова, но после пересборки {} больше не подходит. {}",
  "{} has {} checked out, so the tasks have no branch to build on.":
    "В {} сейчас открыто {}, поэтому задачам не от какой ветки начинать.",
  "Check one out, or name it with --base.": "Переключитесь на ветку или укажите исходную.",
  "The backlog still has {} on the way to {} through {}.": "В списке ещё есть {} на пути в {} через {}.",
  "Accept or drop them first, or leave out --onto and --base.": "Сначала примите или снимите их либо не меняйте ветки.",
  "{} has no branch {} with a commit.": "В {} нет ветки {} с коммитом.",
  "Tasks build on a local branch. Name one with --base.": "Задачи начинаются от локальной ветки. Укажите её.",
  "{} is the start of several tasks: {}.": "С {} начинается несколько задач: {}.",
  "Give more of the name.": "Введите название подробнее.",
  "This project has no task named {}.": "В этом проекте нет задачи {}.",
  "It comes after {}, which {}{}.": "Она идёт после задачи {}, а та {~}{}.",
  "{} Then run `giga task start`.": "{} Затем выполните `giga task start`.",
  "Its agent changed nothing.": "Агент ничего не изменил.",
  "Its agent changed nothing, and answered: {}": "Агент ничего не изменил и ответил: {}",
  "give it `from: {}`": "укажите ему `from: {}`",
  "put a step with `join: [{}]` before it": "поставьте перед ним шаг с `join: [{}]`",
  "{} does not see the files that {} changed on a branch. To build on them, {}.":
    "{} не видит файлов, которые {} изменил в своей ветке. Чтобы на них опираться, {}.",
  "The optional step {} failed, so its edits to {} were taken back.":
    "Необязательный шаг {} не удался, поэтому его правки отменены: {}.",
  "The work of {} conflicts with that of {} in {}, so nothing was merged.":
    "Работа {} конфликтует с работой {} в {}, поэтому ничего не слито.",
  "Each side is kept: {}. `giga apply` takes the one that you want, and `from:` makes one step build on another.":
    "Обе стороны сохранены: {}. `giga apply` возьмёт нужную, а `from:` построит один шаг на другом.",
  "Its work is kept: `giga diff {}`. `giga logs {}` shows what happened.":
    "Сделанное сохранено: `giga diff {}`. Что произошло, покажет `giga logs {}`.",
  "There is no winner.": "Победителя нет.",
  "It has more than {} items.": "Элементов больше {}.",
  "The step {} failed: {}": "Шаг {} не удался: {}",
};
