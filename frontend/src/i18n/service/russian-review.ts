import type { Catalog } from "./sentences.ts";

export const REVIEW: Catalog = {
  "{} is not a file.": "{} — не файл.",
  "Attach files one by one, by a path that exists.": "Прикрепляйте файлы по одному, указывая существующий путь.",
  "{} is {} MiB, and an attachment can be {}.": "{} занимает {} МиБ, а предел для вложения — {}.",
  "Attach the part that matters, or name its path in the prompt without an @.":
    "Прикрепите нужную часть или укажите путь в запросе без @.",
  "The attachment {} is not stored.": "Вложение {} не сохранено.",
  "Attach it again.": "Прикрепите его снова.",
  "{} is not a commit in {}.": "{} — не коммит в {}.",
  "{} already exists, or is a link.": "{} уже существует или является ссылкой.",
  "Edit it by hand.": "Измените файл вручную.",
  "The project changed after the preview.": "Проект изменился после просмотра.",
  "{} is not as `giga init` left it, so it was not removed.":
    "{} уже не такой, каким его создал `giga init`, поэтому не удалён.",
  "Delete it by hand if you want it gone.": "Если он не нужен, удалите его вручную.",
  "The note holds a key or token.": "В заметке есть ключ или токен.",
  "Name the variable that holds it instead.": "Укажите вместо него имя переменной.",
  "A project can have {} notes.": "Заметок в проекте может быть не больше {}.",
  "Remove some first.": "Сначала удалите часть.",
  "{} does not name one note.": "{} не указывает однозначно на заметку.",
  "There is no setting named {}.": "Настройки {} нет.",
  "Choose one of {}.": "Выберите из списка: {}.",
  "{} sets {} in a form that cannot be changed line by line.":
    "В {} настройка {} записана так, что построчно её не изменить.",
  "Change it there by hand.": "Измените её там вручную.",
  "{} cannot be {}. {}.": "{} не может быть {}. {}.",
  "Give {}.": "Укажите: {}.",
  "The project's settings changed after they were shown.": "Настройки проекта изменились после показа.",
  "The session was applied again since, so nothing was taken back.":
    "С тех пор сессию применили ещё раз, поэтому ничего не отменено.",
  "The change is not the one that was expected, so nothing was done.":
    "Изменения не те, что ожидались, поэтому ничего не сделано.",
  "The change is not the one that was last shown, so nothing was done. It differs in {}.":
    "Изменения не те, что были показаны, поэтому ничего не сделано. Отличия: {}.",
  "Nothing was done, because these files were not shown for review: {}.":
    "Ничего не сделано, потому что эти файлы не были показаны: {}.",
  "`giga diff {}` shows them. `-- PATH...` takes only the others, and --yes takes them all.":
    "Сначала просмотрите их. См. `giga diff {}`.",
  "{} has no such hunk now, so nothing was dropped.": "В {} больше нет такого фрагмента, поэтому ничего не убрано.",
  "This session has no {}{} to undo.": "В этой сессии нет такого действия, которое можно отменить ({}{}).",
  "The last 20 can be undone, until the session is updated from its base branch.":
    "Отменить можно последние 20, пока сессия не обновлена из исходной ветки.",
  "Nothing was put back, because later work changed the same lines in {}.":
    "Ничего не возвращено, потому что позже изменились те же строки в {}.",
  "`git show {}:PATH` prints a file as it was.": "Прежний вид файла покажет `git show {}:ПУТЬ`.",
  "{} is outside the project.": "{} находится вне проекта.",
  "Name a path in {}.": "Укажите путь внутри {}.",
  "The session has no change to {}, so nothing was done.": "Сессия не меняла {}, поэтому ничего не сделано.",
  "The run had no check and added no file, so an eval would have nothing to grade by.":
    "У запуска не было проверок и новых файлов, так что оценивать нечего.",
  "Replay it with --check first.": "Сначала повторите его с проверкой.",
  "Only two finished runs in one git repository can be compared.":
    "Сравнить можно только два завершённых запуска в одном репозитории git.",
  "{} works in the same checkout, and a rewind could erase its files.":
    "{} работает в той же копии, и откат может стереть её файлы.",
  "Take back what you do not want with git, or archive that session first.":
    "Отмените лишнее средствами git или сначала отправьте ту сессию в архив.",
  "This session has no turn to take back.": "В этой сессии нет хода, который можно отменить.",
  "This session has no pull request.": "У этой сессии нет запроса на слияние.",
  "{} is not a branch or commit in {}.": "{} — не ветка и не коммит в {}.",
  "Name one with --from.": "Укажите её через --from.",
  "Nothing was changed, because {} conflicts with the session in: {}.":
    "Ничего не изменено, потому что {} конфликтует с сессией: {}.",
  "Pass --resolve to hand the conflicts to the agent.": "Передайте --resolve, чтобы конфликты разрешил агент.",
  "There is no session {}.": "Сессии {} нет.",
  "In its own program, {} used {}": "В собственной программе {} использовал {}",
  "Type more of the id.": "Введите идентификатор подробнее.",
  "The manifest.json of {} cannot be read. Its files are left as they are.":
    "Не читается manifest.json сессии {}. Её файлы оставлены как есть.",
  "Mend it or restore it from a backup, then restart the service. `giga clean --dry-run` shows where it is.":
    "Исправьте его или восстановите из копии и перезапустите службу. Где он лежит, покажет `giga clean --dry-run`.",
  "No run or session has the id {}.": "Запуска или сессии с идентификатором {} нет.",
  "Try again.": "Повторите попытку.",
  "{} is not a whole GigaLoom backup: {}.": "{} — не целая резервная копия GigaLoom: {}.",
  "Give the path of a backup.": "Укажите путь к резервной копии.",
  "{} was made by a newer GigaLoom.": "Копия {} создана более новой версией GigaLoom.",
  "Choose another name.": "Выберите другое название.",
  "{} is in use, so nothing was restored.": "Папка {} занята, поэтому ничего не восстановлено.",
  "Pass --replace to move it aside, or point GIGALOOM_DATA_DIR at an empty folder.":
    "Передайте --replace, чтобы отложить её, или укажите в GIGALOOM_DATA_DIR пустую папку.",
  "{} Its history and changes are in {}: `git clone --mirror` opens that.":
    "{} История и изменения лежат в {}: откройте их командой `git clone --mirror`.",
  "No editor is set.": "Редактор не задан.",
  "{} is no longer a git working tree.": "{} больше не рабочее дерево git.",
  "If it was moved, move it back. If its .git entry was deleted, run `git worktree repair` in the project.":
    "Если папку переместили, верните её. Если удалён её .git, выполните в проекте `git worktree repair`.",
  "The repository at {} no longer knows this session's worktree, as when it was cloned again.":
    "Репозиторий {} больше не знает о рабочей копии этой сессии: так бывает после повторного клонирования.",
  "The files are still in {}. Copy what you need, then remove the session with `giga session delete`.":
    "Файлы остались в {}. Скопируйте нужное и удалите сессию: `giga session delete`.",
  "This git is too old to merge.": "Этот git слишком стар для слияния.",
  "Install git 2.38 or newer.": "Установите git 2.38 или новее.",
  "git was not found on PATH.": "В PATH нет git.",
  "The folder {} no longer exists.": "Папки {} больше нет.",
  "Move it back, or start a new session where the project is now.":
    "Верните её на место или начните новую сессию там, где теперь проект.",
  "The disk is full, so git {} failed in {}: {}": "Диск заполнен, поэтому git {} не выполнился в {}: {}",
  "Free some space, then try again.": "Освободите место и повторите.",
  "The repository at {} lacks something that GigaLoom saved in it, as when it was cloned again ({}).":
    "В репозитории {} нет того, что сохранил GigaLoom: так бывает после повторного клонирования ({}).",
  "Put the earlier clone back, or remove the session with `giga session delete` and start a new one.":
    "Верните прежний клон или удалите сессию и начните новую.",
  "git {} failed in {}: {}": "git {} не выполнился в {}: {}",
  "Fix what git reports, then try again.": "Исправьте то, о чём сообщает git, и повторите.",
  "A file in {} cannot be read: {}": "Не читается файл в {}: {}",
  "Make it readable, or add it to .gitignore.": "Разрешите его чтение или добавьте его в .gitignore.",
  "A {} of {} is in progress, so that branch cannot be moved now.":
    "Идёт {} ветки {}, поэтому сейчас её нельзя сдвинуть.",
  "Finish or abort the {}, then land again.": "Завершите или прервите {} и влейте снова.",
  "{} is checked out in a session's worktree.": "Ветка {} открыта в рабочей копии одной из сессий.",
  "Name another branch with --onto.": "Укажите другую ветку.",
  "Give --onto a local branch's name, or a new one.": "Укажите локальную или новую ветку.",
  "{} is checked out in {}. {}": "Ветка {} открыта в {}. {}",
  "Commit, stash or move that work, then land again. The checks that passed do not run again.":
    "Сохраните эту работу коммитом, отложите или перенесите её и влейте снова. Пройденные проверки не повторятся.",
  "Nothing was changed, because what you have staged is in the way: {}.":
    "Ничего не изменено: мешают файлы, добавленные вами в индекс: {}.",
  "Put your version of those files aside and try again, or take only the others with `-- PATH...`.":
    "Отложите свою версию этих файлов и повторите или уберите их из изменений.",
  "Nothing was changed in {}, because {}: {}.": "В {} ничего не изменено, потому что {}: {}.",
  "Bring their folders in with `git sparse-checkout add`, then try again.":
    "Добавьте их папки командой `git sparse-checkout add` и повторите.",
  "`giga session update --resolve` brings those commits into the session, and hands the agent the conflicts.":
    "Обновите сессию из исходной ветки через её меню. После этого конфликты может разрешить агент.",
  "{} had no git history when this session began, so its changes are not tracked.":
    "Когда сессия началась, у {} не было истории git, поэтому её изменения не отслеживаются.",
  "Run `git init`, make a first commit, and start a new session.":
    "Выполните `git init`, сделайте первый коммит и начните новую сессию.",
  "{} has no commits, so there is nothing to branch from.": "В {} нет коммитов, поэтому не от чего начать ветку.",
  "Make a first commit, or pass --in-place.": "Сделайте первый коммит.",
  "{} is not a git repository, so the agent cannot get a worktree of its own.":
    "{} — не репозиторий git, поэтому агенту не выделить свою рабочую копию.",
  "Run `git init` and make a first commit, or pass --in-place.": "Выполните `git init` и сделайте первый коммит.",
  "{} is not a folder.": "{} — не папка.",
  "Give the absolute path of a project folder that exists.": "Укажите абсолютный путь к существующей папке проекта.",
  "git cannot work in {}: {}": "git не может работать в {}: {}",
  "Run giga from a working tree that `git status` accepts.":
    "Запускайте giga из рабочего дерева, где работает `git status`.",
  "{} is not a branch, tag or commit in {}.": "{} — не ветка, не метка и не коммит в {}.",
  "See `git branch --all`, or leave out --base to start from HEAD.":
    "См. `git branch --all` или не указывайте исходную ветку, чтобы начать с HEAD.",
  "Nothing was changed in {}, because {} was edited meanwhile, or another file has its name.":
    "В {} ничего не изменено: {} тем временем отредактировали, или это имя занято другим файлом.",
  "{} is not one of the workspace's own files.": "{} не относится к файлам рабочей копии.",
  "Name a path inside the workspace. Links that lead out of it are not followed.":
    "Укажите путь внутри рабочей копии. Ссылки наружу не открываются.",
  "{} was copied from your checkout by .worktreeinclude, and may hold secrets.":
    "{} скопирован из вашей копии по .worktreeinclude и может содержать секреты.",
  "Open it in your editor.": "Откройте его в своём редакторе.",
  "This session has no worktree now.": "Сейчас у этой сессии нет рабочей копии.",
  "Its next run makes the worktree again, with the same files.":
    "Следующий запуск создаст её заново с теми же файлами.",
  "The workspace has no file or folder {}.": "В рабочей копии нет файла или папки {}.",
  "List its folder to see what is there.": "Откройте папку и посмотрите, что в ней.",
  "{} is not a folder that can be read.": "{} — не папка, доступная для чтения.",
  "Give the absolute path of a folder that exists.": "Укажите абсолютный путь к существующей папке.",
  "The worktree holds work in other git repositories, which cannot be saved to a ref: {}.":
    "В рабочей копии есть работа в других репозиториях git, и её не сохранить в ссылке: {}.",
  "Push that work, move it out of {} or delete it, then try again.":
    "Отправьте эту работу на сервер, вынесите из {} или удалите, затем повторите.",
  "{} belongs to {}, not to {}.": "{} относится к {}, а не к {}.",
  "Land it from its own project.": "Вливайте из её собственного проекта.",
  "{} did not begin from one local branch.": "{} начиналась не от одной локальной ветки.",
  "Name the branch to land on with --onto.": "Укажите ветку, в которую вливать.",
  "{} is already in the queue for {}, as {}.": "{} уже стоит в очереди на {} как {}.",
  "It has changed nothing.": "В ней нет изменений.",
  "Leave it out.": "Уберите её из списка.",
  "{} is {}, so it has no commit to land again.": "Состояние {}: {~}, поэтому коммита для повторного вливания нет.",
  "Land its session instead.": "Влейте её сессию.",
  "A check holds a secret, and the queue stores its checks.":
    "В проверке есть секрет, а очередь сохраняет свои проверки.",
  "Pass a --check that reads it from a variable.": "Задайте проверку, которая берёт его из переменной.",
  "Neither the project nor {} has a check, so nothing would show that {} still works.":
    "Ни у проекта, ни у {} нет проверок, и ничто не покажет, что {} по-прежнему работает.",
  "Pass --check COMMAND, put `checks` in {}, or pass --yes to land without a check.": "Добавьте проверку в {}.",
  "{} has no remote to push to.": "У {} нет удалённого репозитория для отправки.",
  "Add one with `git remote add origin URL`, or leave out --push.":
    "Добавьте его командой `git remote add origin URL` или вливайте без отправки.",
  "That is {} changes.": "Изменений получается {}.",
  "Land from 1 to {} at a time.": "За раз можно влить от 1 до {}.",
  "{} is named twice.": "{} указана дважды.",
  "Name each session once.": "Укажите каждую сессию один раз.",
  "The branch {} no longer exists.": "Ветки {} больше нет.",
  "Land it again, with --onto and the branch that you mean.": "Влейте снова, указав нужную ветку.",
  "Did not land on {}. {}": "Не влито в {}. {}",
  "{} fails in the queue's worktree with none of these changes, and none of them mends it. {}":
    "Ветка {} не проходит проверки в рабочей копии очереди и без этих изменений, и ни одно из них её не чинит. {}",
  "If the check passes in your checkout, the cause is the environment: add what it needs to `setup` or .worktreeinclude, or show it to the sandbox with `giga rule add allow read PATH`.":
    "Если в вашей копии проверка проходит, причина в окружении: добавьте нужное в `setup` или .worktreeinclude либо откройте его песочнице командой `giga rule add allow read PATH`.",
  "`giga logs {}` has all the output. Land a change that makes {} pass, then these again.":
    "Весь вывод покажет `giga logs {}`. Влейте изменение, с которым {} пройдёт проверки, а затем эти.",
  "It conflicts with {} in {}.": "Конфликт с {} в {}.",
  "`giga commit {}` runs the same hooks in the session. Fix what they report, then land it again.":
    "`giga commit {}` выполнит те же хуки в сессии. Исправьте то, о чём они сообщают, и влейте снова.",
  "A commit hook changed its files, so the commit would not be what was checked.":
    "Хук коммита изменил файлы, и коммит отличался бы от проверенного.",
  "git could not make the commit:\n{}": "git не смог создать коммит:\n{}",
  "Fix what it reports, then land again. The checks that passed do not run again.":
    "Исправьте то, о чём он сообщает, и влейте снова. Пройденные проверки не повторятся.",
  "{} has already landed on {} as {}, and has nothing new.": "{} уже влита в {} как {}, и нового в ней нет.",
  "After a follow-up, landing it again brings what that changed.":
    "После следующего хода повторное вливание перенесёт то, что изменилось.",
  "It landed here, and was not pushed, because the commits that would go hold {}.":
    "Влито здесь, но не отправлено: в отправляемых коммитах есть {}.",
  "Take it out of those commits. If it is no secret, push with git.":
    "Уберите это из коммитов. Если это не секрет, отправьте через git.",
  "It landed here, but {} did not take the push:\n{}": "Влито здесь, но {} не принял отправку:\n{}",
  "GigaLoom never forces. If {} has moved there, merge that in and `git push`.":
    "GigaLoom никогда не отправляет принудительно. Если {} там сдвинулась, слейте её и выполните `git push`.",
  "Push it with git.": "Отправьте через git.",
  "It landed here, but the push did not end.": "Влито здесь, но отправка не завершилась.",
  "The service restarted, and the environment that this was queued with is gone.":
    "Служба перезапустилась, и окружение, с которым это попало в очередь, утрачено.",
  "`giga landing wait` goes on with this terminal's environment.":
    "`giga landing wait` продолжит с окружением вашего терминала.",
  "{} has already ended: {}.": "{} уже завершено: {~}.",
  "To take it off {}, use `git revert {}`.": "Убрать это из {} можно командой `git revert {}`.",
  "There is nothing to cancel.": "Отменять нечего.",
  "{} has moved meanwhile, so it was not rebuilt.": "Ветка {} тем временем сдвинулась, поэтому не пересобрана.",
  "{} is no commit.": "{} — не коммит.",
  "Name another base.": "Укажите другую основу.",
  "Its agent repaired it, so it is no longer what you reviewed.":
    "Агент внёс исправления, и это уже не то, что вы просматривали.",
  "Resolve them in {}, then land it again.": "Разрешите их в {} и влейте снова.",
  "Its agent left conflict markers in {}.": "Агент оставил маркеры конфликтов в {}.",
  "Its agent's repair left nothing of the change.": "После исправления от изменений ничего не осталось.",
  "Its agent could not repair it: {}": "Агент не смог исправить: {}",
  "It could not go back to its agent: {}": "Не удалось вернуть агенту: {}",
  "{} does not name one landing.": "{} не указывает однозначно на вливание.",
  "It was taken out of the queue.": "Убрано из очереди.",
  "Its session was discarded or deleted while it waited.": "Сессию сбросили или удалили, пока она ждала.",
  "Nothing was pushed, because {} has {} that {} lacks.": "Ничего не отправлено: в {} есть {}, которых нет в {}.",
  "Run `git push {} {}` first.": "Сначала выполните `git push {} {}`.",
  "{} did not take the push:\n{}": "{} не принял отправку:\n{}",
  "GigaLoom never forces. If {} was rebuilt since its last push, run `git push --force-with-lease {} {}`.":
    "GigaLoom никогда не отправляет принудительно. Если {} пересобрали после прошлой отправки, выполните `git push --force-with-lease {} {}`.",
  "Nothing was committed, because git or a hook failed:\n{}": "Коммит не создан из-за ошибки git или хука:\n{}",
  "Fix what it reports, then commit again.": "Исправьте то, о чём он сообщает, и повторите коммит.",
  "The session has changed nothing, so there is nothing to commit.":
    "Сессия ничего не изменила, так что коммитить нечего.",
  "A hook changed the files, so the commit was taken back.": "Хук изменил файлы, поэтому коммит отменён.",
  "{} has moved on since that commit, so nothing was taken back.":
    "Ветка {} ушла вперёд после этого коммита, поэтому ничего не отменено.",
  "Use git in {}.": "Воспользуйтесь git в {}.",
  "The session was updated since its last commit, and the commit that records that merge must be whole.":
    "После прошлого коммита сессию обновили, а коммит с этим слиянием должен быть полным.",
  "Commit without paths. `giga discard -- PATH` takes a file out of the change first.":
    "Сделайте коммит без указания путей. Убрать файл из изменений можно заранее: `giga discard -- ПУТЬ`.",
  "{} already has a pull request: {}": "У {} уже есть запрос на слияние: {}",
  "Add one with `git remote add origin URL`.": "Добавьте его командой `git remote add origin URL`.",
  "The session's change is not committed, so nothing was pushed.":
    "Изменения сессии не в коммите, поэтому ничего не отправлено.",
  "GigaLoom never forces. If the branch has moved there, merge it in {} and push again.":
    "GigaLoom никогда не отправляет принудительно. Если ветка там сдвинулась, слейте её в {} и отправьте снова.",
  "Nothing was pushed, because the commits that would go hold {}.":
    "Ничего не отправлено: в отправляемых коммитах есть {}.",
  "Take it out of those commits, or pass --allow-secrets if it is not a secret.":
    "Уберите это из коммитов или разрешите отправку, если это не секрет.",
  "No check was run.": "Проверки не запускались.",
  "A check failed.": "Проверка не пройдена.",
  "The files changed after the checks ran.": "Файлы изменились после проверок.",
  "Not shown for review: {}.": "Не были показаны: {}.",
  "This content was not shown for review.": "Это содержимое не было показано.",
  "Some turns took place in the agent's own program, so their approvals are not here.":
    "Часть ходов прошла в собственной программе агента, поэтому их подтверждений здесь нет.",
  "A check failed, and then passed on the same files.": "Проверка не прошла, а затем прошла на тех же файлах.",
  "The tree that landed by {} is not the tree that was checked.":
    "Дерево, попавшее в ветку через {}, не то, которое проверяли.",
  "Do not rely on it. Ask for the original.": "Не полагайтесь на неё. Запросите оригинал.",
  "The receipt does not verify: {}.": "Квитанция не проходит проверку: {}.",
  "Run this in the repository that has it.": "Выполните это в репозитории, где он есть.",
  "{} was checked together with the commits after it, as tree {}.":
    "{} проверялся вместе с последующими коммитами как дерево {}.",
  "The tree of {} is not the tree that was checked.": "Дерево {} не то, которое проверяли.",
  "If its owner confirms that fingerprint (`giga receipt key`), pass it as --key.":
    "Если владелец подтвердит этот отпечаток (`giga receipt key`), укажите его как ключ.",
  "This session's change was discarded.": "Изменения этой сессии сброшены.",
  "This session worked in your own checkout, and has no branch of its own.":
    "Эта сессия работала в вашей собственной копии, и своей ветки у неё нет.",
  "Commit and push with git.": "Сделайте коммит и отправку через git.",
  "This session worked in your own checkout, where your edits cannot be told from the agent's.":
    "Эта сессия работала в вашей собственной копии, где ваши правки не отличить от правок агента.",
  "`giga diff {}` shows what changed. Take back what you do not want with git.":
    "Что изменилось, покажет `giga diff {}`. Лишнее отмените средствами git.",
  "Nothing was done, because conflicts are not resolved in {}.":
    "Ничего не сделано, потому что не разрешены конфликты в {}.",
  'Ask the agent with `giga run --session {} "Resolve the conflicts"`, or edit them in {}.':
    "Попросите агента разрешить их или исправьте сами в {2}.",
  "This session has no apply to undo.": "В этой сессии нет применения, которое можно отменить.",
  "Only its latest apply can be undone.": "Отменить можно только последнее применение.",
  "This session has no commit to undo.": "В этой сессии нет коммита, который можно отменить.",
  "Only its latest commit can be undone.": "Отменить можно только последний коммит.",
  "That commit was pushed, and GigaLoom never rewrites a remote's history.":
    "Этот коммит уже отправлен, а GigaLoom не переписывает удалённую историю.",
  "Revert it with git.": "Отмените его через git revert.",
  "What was discarded earlier is in refs/gigaloom/{}/discarded.":
    "Сброшенное ранее лежит в refs/gigaloom/{}/discarded.",
  "There is nothing to restore.": "Восстанавливать нечего.",
  "This session's worktree is not discarded.": "Рабочая копия этой сессии не сброшена.",
  "Event {} is damaged in this session's events.jsonl. Its bytes are kept there.":
    "Событие {} повреждено в events.jsonl этой сессии. Его байты там сохранены.",
  "The set-up moved the worktree to another commit, which a spare could not carry forward.":
    "Подготовка перевела рабочую копию на другой коммит, а запасная копия этого не сохранит.",
  "Set `spare_worktrees` to 0.": "Задайте `spare_worktrees` значение 0.",
};
