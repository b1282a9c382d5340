version: v2
lint:
  use:
    - STANDARD
    - COMMENT_MESSAGE
    - COMMENT_ENUM
    - COMMENT_RPC
    - COMMENT_SERVICE
  except:
    # The services are named as Google's API design guide has it.
    - SERVICE_SUFFIX
  ignore_only:
    # A game's enums are numbered as its rules use them: zero is a real value, and costs no bytes.
    ENUM_ZERO_VALUE_SUFFIX:
      - reprise/games
breaking:
  use:
    - FILE
  # Release 1.0.0 set none of these. tests/sdk/test_languages.py holds each to its one value, and
  # Java's and C#'s to the names that were generated without them.
  except:
    - FILE_SAME_CSHARP_NAMESPACE
    - FILE_SAME_GO_PACKAGE
    - FILE_SAME_JAVA_PACKAGE
