! An allocatable array in a module's derived type, and one of the main program's.
module state
  type :: level
    real(8), allocatable :: heat(:)
  end type
  type(level) :: sea
end module

program fields
  use state
  integer, parameter :: n = 2**22
  real(8), allocatable :: wind(:, :)
  real(8) :: total = 0
  integer(8) :: i
  logical :: ends = .false.
  allocate (sea%heat(n), wind(n, 1))
  sea%heat = 1
  wind = 2
  open (10, file='ready')
  close (10)
  do while (.not. ends)
    do i = 1, n
      total = total + sea%heat(iand(i*4099, n - 1_8) + 1)
    end do
    do i = 1, n
      total = total + wind(iand(i*4099, n - 1_8) + 1, 1)
    end do
    inquire (file='stop', exist=ends)
  end do
  if (total < 0) print *, total
end program
