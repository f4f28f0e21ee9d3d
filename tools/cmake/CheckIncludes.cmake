# cmake -DDIRECTORY=<folder> -DUSES=<sibling>,<sibling> -P CheckIncludes.cmake
# Fails if a file in the folder includes one from a sibling folder that is not listed.
cmake_minimum_required(VERSION 3.25)
cmake_path(GET DIRECTORY FILENAME own)
cmake_path(GET DIRECTORY PARENT_PATH parent)
string(REPLACE , ";" allowed "${own},${USES}")

file(GLOB files ${DIRECTORY}/*.h ${DIRECTORY}/*.hpp ${DIRECTORY}/*.cpp ${DIRECTORY}/*.def)
foreach(file IN LISTS files)
  file(STRINGS ${file} lines REGEX "^ *# *include *\"[^\"]*/")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "\"(\\.\\./)*([^/]*)/" matched "${line}")
    if(EXISTS ${parent}/${CMAKE_MATCH_2}/CMakeLists.txt AND NOT CMAKE_MATCH_2 IN_LIST allowed)
      message(SEND_ERROR "${file}: ${own} may not use ${CMAKE_MATCH_2}: ${line}")
    endif()
  endforeach()
endforeach()
