# Read by cpack once for each kind of package.
if(CPACK_GENERATOR STREQUAL "DEB")
  list(REMOVE_ITEM CPACK_COMPONENTS_ALL library bundle)
else()
  list(REMOVE_ITEM CPACK_COMPONENTS_ALL library window)
  set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
endif()
