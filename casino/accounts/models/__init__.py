from casino.accounts.models.activity import PlayerActivity as PlayerActivity
from casino.accounts.models.activity import StaffAction as StaffAction
from casino.accounts.models.users import ApiKey as ApiKey
from casino.accounts.models.users import Authenticator as Authenticator
from casino.accounts.models.users import Role as Role
from casino.accounts.models.users import Token as Token
from casino.accounts.models.users import User as User
from casino.accounts.models.users import name_key as name_key
